@tool
extends VBoxContainer
## Offers finished land for a terrain that has just been added, or when the Terrain menu asks.

signal heightmap_requested

const Daylight := preload("daylight.gd")
const Preset := preload("preset.gd")
const PresetEdits := preload("../changes/preset_edits.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const ViewCamera := preload("../view_camera.gd")
const PICTURES := "res://addons/belvedere/editor/starting/pictures"
const PICTURE_WIDTH := 160.0
## The view starts this share of the terrain's diagonal from its middle, near enough to see trees.
const FIRST_VIEW := 0.27
const HEIGHTMAP := "Heightmap"
const HINTS: Dictionary[String, String] = {
	"Alpine": "Peaks over a wooded valley, with a river and a lake.",
	"Hills": "Rounded downs with copses, a river and a lake.",
	"Canyon": "A dry plateau, with a river in a stepped gorge.",
	"Coast": "Headlands, cliffs and inlets, and the sea.",
	"Flat": "Level meadows with copses and a pond, to sculpt yourself.",
	HEIGHTMAP: "Your own file: PNG, RAW, EXR, GeoTIFF and more. It gets textures, woods and a river.",
}

var _session: Session
var _daylight := CheckBox.new()
var _new_seed := CheckBox.new()
## The terrain that the offer is for, and the one that is waiting for its heightmap.
var _offered: TerrainGenerator
var _importing: TerrainGenerator
## The instance ids of the terrains that have been offered for.
var _seen: Dictionary[int, bool] = {}


func _init(session: Session) -> void:
	_session = session
	name = "TerrainChooser"
	hide()
	var header := HBoxContainer.new()
	var title := Style.label(header, "Start From")
	title.theme_type_variation = "HeaderMedium"
	title.size_flags_horizontal = SIZE_EXPAND_FILL
	Style.button(header, "Close", "Keep the terrain as it is", hide).name = "Close"
	add_child(header)
	var cards := GridContainer.new()
	cards.columns = 3
	for kind: String in HINTS:
		cards.add_child(_card(kind))
	add_child(cards)
	var options := HBoxContainer.new()
	_daylight.name = "Daylight"
	_daylight.text = "Add a sun and a sky"
	_daylight.button_pressed = true
	_new_seed.name = "NewSeed"
	_new_seed.text = "Random seed"
	_new_seed.tooltip_text = "Another place of the same kind, with its own river and lake."
	options.add_child(_daylight)
	options.add_child(_new_seed)
	add_child(options)
	Style.label(self, "It is all yours to change afterwards, and one Undo takes it back.", true)
	session.changed.connect(_follow_session)


func offer() -> void:
	_offered = _session.terrain
	_seen[_offered.get_instance_id()] = true
	var root := EditorInterface.get_edited_scene_root()
	_daylight.visible = not (Daylight.has(root, "DirectionalLight3D") and Daylight.has(root, "WorldEnvironment"))
	_session.use(null)
	show()


## Dresses the terrain that was waiting for a heightmap, if this is that one.
func finish_import(terrain: TerrainGenerator) -> void:
	if terrain == _importing:
		PresetEdits.apply(_session.edits, terrain, HEIGHTMAP, Preset.new("", 0, terrain), _daylight.button_pressed)
		ViewCamera.see_as_far_as(terrain.horizon_distance * 2.0)
	_importing = null


func forget_import() -> void:
	_importing = null


func _card(kind: String) -> Button:
	var picture := Image.new()
	picture.load_jpg_from_buffer(FileAccess.get_file_as_bytes(PICTURES.path_join(kind.to_lower() + ".jpg")))
	var card := Button.new()
	card.name = kind
	card.text = kind + ("..." if kind == HEIGHTMAP else "")
	card.tooltip_text = HINTS[kind]
	card.icon = ImageTexture.create_from_image(picture)
	card.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	card.vertical_icon_alignment = VERTICAL_ALIGNMENT_TOP
	card.add_theme_constant_override("icon_max_width", int(Style.scaled(PICTURE_WIDTH)))
	for state: String in ["normal", "hover", "pressed", "focus"]:
		card.add_theme_color_override("icon_%s_color" % state, Color.WHITE)
	card.pressed.connect(_choose.bind(kind))
	return card


func _choose(kind: String) -> void:
	var terrain := _session.terrain
	hide()
	if kind == HEIGHTMAP:
		_importing = terrain
		heightmap_requested.emit()
		return
	var land_seed: int = randi_range(0, 9999) if _new_seed.button_pressed else Preset.KINDS[kind].seed
	if PresetEdits.apply(_session.edits, terrain, kind, Preset.new(kind, land_seed), _daylight.button_pressed):
		ViewCamera.see_as_far_as(terrain.horizon_distance * 2.0)
		terrain.generated.connect(ViewCamera.frame.bind(terrain, FIRST_VIEW).unbind(1), CONNECT_ONE_SHOT)
		terrain.generate_async()


func _follow_session() -> void:
	if visible and (not _session.is_painting() or _session.terrain != _offered or _session.tool != null):
		hide()
	if _session.is_painting() and not _seen.has(_session.terrain.get_instance_id()):
		_seen[_session.terrain.get_instance_id()] = true
		if _is_untouched(_session.terrain):
			offer()


static func _is_untouched(terrain: TerrainGenerator) -> bool:
	var has_owner := func(child: Node) -> bool: return child.owner != null
	for info: Dictionary in ClassDB.class_get_property_list("TerrainGenerator", true):
		var usual: Variant = ClassDB.class_get_property_default_value("TerrainGenerator", info.name)
		if info.usage & PROPERTY_USAGE_STORAGE and terrain.get(info.name) != usual:
			return false
	return not terrain.get_children().any(has_owner)
