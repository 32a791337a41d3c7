@tool
extends ConfirmationDialog
## Erodes the whole terrain in the background, and adds the result as a layer.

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

var _session: Session
var _erosion := TerrainErosion.new()
var _masks := OptionButton.new()


func _init(session: Session) -> void:
	_session = session
	title = "Erode the Terrain"
	ok_button_text = "Erode"
	var rows := VBoxContainer.new()
	var grid := GridContainer.new()
	grid.columns = 2
	for property: String in SETTINGS:
		var field := Field.new(_erosion, property)
		field.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		field.show_value(_erosion.get(property))
		field.edited.connect(func(value: Variant) -> void: _erosion.set(property, value))
		Style.label(grid, SETTINGS[property])
		grid.add_child(field)
	Style.label(grid, "Only Under")
	grid.add_child(_masks)
	rows.add_child(grid)
	Style.label(rows, "The result is a new layer, which you can fade or hide.", true)
	add_child(rows)
	about_to_popup.connect(_list_masks)
	confirmed.connect(_start)


func _list_masks() -> void:
	_masks.clear()
	_masks.add_item("Everywhere")
	for map: String in _session.terrain.get_map_names():
		if map.begins_with("mask:"):
			_masks.add_item(map.trim_prefix("mask:"))


func _start() -> void:
	var terrain := _session.terrain
	_erosion.mask = _masks.text if _masks.selected > 0 else ""
	if terrain.erode_async(_erosion) == OK and not terrain.eroded.is_connected(_on_eroded):
		terrain.eroded.connect(_on_eroded.bind(terrain), CONNECT_ONE_SHOT)


func _on_eroded(layer: TerrainEditLayer, terrain: TerrainGenerator) -> void:
	if layer == null:
		return
	# The history of a scene can be added to only while its tab is the open one.
	while is_instance_valid(terrain) and not terrain.is_inside_tree():
		await get_tree().process_frame
	if is_instance_valid(terrain) and _session.edits.storage.claim(terrain, "edit_layers"):
		_session.edits.change_layers(terrain, "Erode", terrain.edit_layers + [layer])
