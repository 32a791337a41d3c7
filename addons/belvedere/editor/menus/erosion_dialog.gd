@tool
extends ConfirmationDialog
## Erodes the whole terrain in the background. The result is a new layer, or takes the place of an earlier one.

const Field := preload("../field.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const SETTINGS := {
	"amount": "Water",
	"evaporation": "Evaporation",
	"capacity": "Sediment Capacity",
	"thermal_amount": "Rockfall",
	"talus_degrees": "Talus Angle",
	"seed": "Seed",
}
## The values of the first five settings.
const PRESETS: Dictionary[String, Array] = {
	"River Valleys": [1.0, 0.02, 1.0, 0.5, 42.0],
	"Light Weathering": [0.3, 0.05, 1.0, 0.3, 45.0],
	"Deep Gorges": [2.5, 0.0, 6.0, 0.0, 70.0],
	"Filled Valleys": [1.5, 0.03, 0.15, 1.0, 38.0],
	"Scree Slopes": [0.2, 0.1, 0.5, 4.0, 32.0],
}
## New layers get this version of erosion, and old ones keep theirs.
const VERSION := 2
const PICTURE := 256.0
## The preview waits until the settings have been still for this many seconds.
const PAUSE := 0.15

var _session: Session
var _erosion := TerrainErosion.new()
## The layer that is to be made again, or null for a new one.
var _layer: TerrainEditLayer
var _presets := OptionButton.new()
var _masks := OptionButton.new()
var _fields: Dictionary[String, Field] = {}
var _pictures: Array[TextureRect] = []
var _note: Label
var _has_been_opened := false
var _pause := Timer.new()


func _init(session: Session) -> void:
	_session = session
	name = "ErosionDialog"
	ok_button_text = "Erode"
	_erosion.version = VERSION
	var rows := VBoxContainer.new()
	add_child(rows)
	rows.add_child(_make_pictures())
	rows.add_child(_make_settings())
	_note = Style.label(rows, "", true)
	_pause.one_shot = true
	_pause.wait_time = PAUSE
	_pause.timeout.connect(_preview)
	add_child(_pause)
	about_to_popup.connect(_fill)
	confirmed.connect(_on_confirmed)


## Shows the settings that a layer was made with, or with null the last that were used.
func open(layer: TerrainEditLayer) -> void:
	_layer = layer
	if layer and layer.get_erosion():
		_erosion = layer.get_erosion()
	else:
		_erosion.version = VERSION
		# A landscape has its valleys already, and the first preset would wear its crags away.
		if _session.terrain.landscape and not _has_been_opened:
			_on_preset_chosen(PRESETS.keys().find("Light Weathering"))
	_has_been_opened = true
	popup_centered()


## Starts eroding. With a `layer`, the ground under that is eroded, and the result takes its place.
func erode(erosion: TerrainErosion, layer: TerrainEditLayer) -> void:
	var terrain := _session.terrain
	if layer and layer.locked:
		Style.warn(layer.get_refusal())
		return
	for earlier: Dictionary in terrain.eroded.get_connections():
		if earlier.callable.get_object() == self:
			terrain.eroded.disconnect(earlier.callable)
	if terrain.erode_async(erosion, _layers_under(layer)) == OK:
		terrain.eroded.connect(_on_eroded.bind(terrain, layer), CONNECT_ONE_SHOT)


func _make_pictures() -> Control:
	var grid := GridContainer.new()
	grid.columns = 2
	for caption: String in ["Before", "After, Roughly"]:
		Style.label(grid, caption, true)
	for side: int in 2:
		var picture := TextureRect.new()
		picture.custom_minimum_size = Vector2.ONE * Style.scaled(PICTURE)
		picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
		grid.add_child(picture)
		_pictures.append(picture)
	return grid


func _make_settings() -> Control:
	var grid := GridContainer.new()
	grid.columns = 2
	Style.label(grid, "Preset")
	_presets.name = "Presets"
	for preset: String in PRESETS.keys() + ["Custom"]:
		_presets.add_item(preset)
	_presets.set_item_disabled(PRESETS.size(), true)
	_presets.item_selected.connect(_on_preset_chosen)
	grid.add_child(_presets)
	for property: String in SETTINGS:
		var field := Field.new(_erosion, property)
		field.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		field.edited.connect(_on_edited.bind(property))
		Style.label(grid, SETTINGS[property])
		grid.add_child(field)
		_fields[property] = field
	Style.label(grid, "Only Under")
	_masks.item_selected.connect(func(index: int) -> void: _on_edited(_masks.text if index else "", "mask"))
	grid.add_child(_masks)
	return grid


func _fill() -> void:
	title = 'Erode "%s" Again' % _layer.resource_name if _layer else "Erode the Terrain"
	_note.text = "The layer keeps its place." if _layer else "The result is a new layer, which you can fade or hide."
	_masks.clear()
	_masks.add_item("Everywhere")
	for map: String in _session.terrain.get_map_names():
		if map.begins_with("mask:"):
			_masks.add_item(map.trim_prefix("mask:"))
			if map.trim_prefix("mask:") == _erosion.mask.trim_prefix("mask:"):
				_masks.select(_masks.item_count - 1)
	_erosion.mask = _masks.text if _masks.selected > 0 else ""
	_show_settings()


func _show_settings() -> void:
	for property: String in _fields:
		_fields[property].show_value(_erosion.get(property))
	var preset := PRESETS.values().find(SETTINGS.keys().slice(0, 5).map(_erosion.get))
	_presets.select(preset if preset >= 0 else PRESETS.size())
	_pictures[1].modulate.a = 0.4
	_pause.start()


func _on_edited(value: Variant, property: String) -> void:
	_erosion.set(property, value)
	_show_settings()


func _on_preset_chosen(index: int) -> void:
	var values: Array = PRESETS.values()[index]
	for setting: int in values.size():
		_erosion.set(SETTINGS.keys()[setting], values[setting])
	_show_settings()


func _layers_under(layer: TerrainEditLayer) -> int:
	return _session.terrain.edit_layers.find(layer) if layer else -1


func _preview() -> void:
	if visible and _session.has_terrain():
		var images := TerrainAuthoring._preview_erosion(_session.terrain, _erosion, _layers_under(_layer))
		for side: int in _pictures.size():
			_pictures[side].texture = ImageTexture.create_from_image(images[side]) if images else null
		_pictures[1].modulate.a = 1.0


func _on_confirmed() -> void:
	erode(_erosion, _layer)


func _on_eroded(made: TerrainEditLayer, terrain: TerrainGenerator, replaced: TerrainEditLayer) -> void:
	if made == null:
		return
	# The history of a scene can be added to only while its tab is the open one.
	while is_instance_valid(terrain) and not terrain.is_inside_tree():
		await get_tree().process_frame
	# Claiming may put the scene's own copy in the layer's place.
	var place := terrain.edit_layers.find(replaced) if is_instance_valid(terrain) and replaced else -1
	if not is_instance_valid(terrain) or not _session.edits.storage.claim(terrain, "edit_layers"):
		return
	if place < 0:
		_session.edits.change_layers(terrain, "Erode", terrain.edit_layers + [made])
		return
	var layer: TerrainEditLayer = terrain.edit_layers[place]
	for property: String in ["resource_name", "visible", "locked", "height_alpha", "weight_alpha"]:
		made.set(property, layer.get(property))
	_session.edits.change_layers(terrain, "Erode Again", terrain.edit_layers.duplicate(), layer, made)
