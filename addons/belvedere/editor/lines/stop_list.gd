@tool
extends VBoxContainer
## The stations that one rail runs through, in order: its `rail_stops` metadata.

const Edits := preload("../changes/edits.gd")
const Style := preload("../style.gd")

var _edits: Edits
var _terrain: TerrainGenerator
var _rail: Node
var _shown: Array[NodePath] = []
var _rows := VBoxContainer.new()
var _add := MenuButton.new()


func _init(edits: Edits, terrain: TerrainGenerator, rail: Node) -> void:
	_edits = edits
	_terrain = terrain
	_rail = rail
	name = "Stops"
	_rows.add_theme_constant_override("separation", 0)
	add_child(_rows)
	_add.name = "Add"
	_add.text = "Add Stop"
	_add.icon = Style.icon("Add")
	_add.flat = false
	_add.tooltip_text = "The line runs through its stops in order, and follows them when they are moved."
	_add.about_to_popup.connect(_offer_stations)
	_add.get_popup().id_pressed.connect(_append)
	add_child(_add)


func refresh() -> void:
	var stops := _stops()
	if stops == _shown:
		return
	_shown = stops
	for row: Node in _rows.get_children():
		_rows.remove_child(row)
		row.queue_free()
	for place: int in stops.size():
		var row := HBoxContainer.new()
		var title := Style.label(row, "Stop %d: %s" % [place + 1, String(stops[place]).get_file()])
		title.size_flags_horizontal = SIZE_EXPAND_FILL
		title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		Style.button(row, "MoveUp", "Call here earlier", _move_up.bind(place)).disabled = place == 0
		Style.button(row, "Remove", "Pass this station by", _remove.bind(place))
		_rows.add_child(row)


func _stops() -> Array[NodePath]:
	var stops: Array[NodePath] = []
	var stored: Variant = _rail.get_meta("rail_stops", [])
	for entry: Variant in stored if stored is Array else []:
		stops.append(NodePath(str(entry)))
	return stops


func _offer_stations() -> void:
	var popup := _add.get_popup()
	popup.clear()
	for index: int in _terrain.station_paths.size():
		var station := _terrain.get_node_or_null(_terrain.station_paths[index])
		if station:
			popup.add_item(station.name, index)
	if popup.item_count == 0:
		popup.add_item("Select a node and press Station first")
		popup.set_item_disabled(0, true)


func _append(index: int) -> void:
	var stops := _stops()
	stops.append(_rail.get_path_to(_terrain.get_node(_terrain.station_paths[index])))
	_store("Add Stop", stops)


func _move_up(place: int) -> void:
	var stops := _stops()
	stops.insert(place - 1, stops.pop_at(place))
	_store("Move Stop", stops)


func _remove(place: int) -> void:
	var stops := _stops()
	stops.remove_at(place)
	_store("Remove Stop", stops)


func _store(title: String, stops: Array[NodePath]) -> void:
	var value: Variant = null
	if stops:
		value = stops
	_edits.set_property(_rail, title, _rail, "metadata/rail_stops", value)
