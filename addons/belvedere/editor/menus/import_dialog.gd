@tool
extends ConfirmationDialog
## Reads a heightmap in the background, shows what it holds, and applies it as one step of the history.

signal imported(terrain: TerrainGenerator)

const Session := preload("../session.gd")
const Style := preload("../style.gd")
const ViewCamera := preload("../view_camera.gd")
const ENCODINGS := {
	"Automatic": "auto",
	"0 to 1": "fractions",
	"Metres": "metres",
	"Terrain-RGB": "terrain_rgb",
	"Terrarium": "terrarium",
}
const BYTE_ORDERS: Array[String] = ["Automatic", "Little-Endian", "Big-Endian"]
const SIDES: Array[int] = [513, 1025, 2049, 4097, 8193]

var _session: Session
var _path := ""
var _read := {}
var _task := -1
var _finished := {}
var _stale := false
var _grid := GridContainer.new()
var _preview := TextureRect.new()
var _progress := ProgressBar.new()
var _summary: Label
var _notes: Label
var _encoding: OptionButton
var _side: OptionButton
var _order: OptionButton
var _width: SpinBox
var _depth: SpinBox
var _smooth := CheckBox.new()
var _flip := CheckBox.new()
var _numbers := {}


func _init(session: Session) -> void:
	_session = session
	name = "ImportDialog"
	ok_button_text = "Import"
	var rows := VBoxContainer.new()
	var columns := HBoxContainer.new()
	_preview.custom_minimum_size = Vector2.ONE * Style.scaled(320)
	_preview.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	_progress.indeterminate = true
	_progress.editor_preview_indeterminate = true
	_progress.set_anchors_preset(Control.PRESET_HCENTER_WIDE)
	_preview.add_child(_progress)
	columns.add_child(_preview)
	_grid.columns = 2
	columns.add_child(_grid)
	rows.add_child(columns)
	_encoding = _add_choice("Encoding", ENCODINGS.keys())
	_side = _add_choice("Resolution", ["The File's"] + SIDES.map(func(side: int) -> String: return str(side)))
	_numbers.min_height = _add_number("Min Height", -1e6, 1e6, 0.001, "m")
	_numbers.max_height = _add_number("Max Height", -1e6, 1e6, 0.001, "m")
	_numbers.cell_size = _add_number("Cell Size", 0.001, 1e6, 0.001, "m")
	_width = _add_number("RAW Width", 0, 16384, 1, "px")
	_depth = _add_number("RAW Rows", 0, 16384, 1, "px")
	_order = _add_choice("Byte Order", BYTE_ORDERS)
	_flip.text = "Flip"
	_flip.tooltip_text = "Swaps north and south. Unity's RAW files start in the south."
	_add_row("North and South", _flip)
	_smooth.text = "Smooth"
	_add_row("8-Bit Steps", _smooth)
	for changed: Signal in [_width.value_changed, _depth.value_changed, _smooth.toggled, _flip.toggled]:
		changed.connect(_read_again.unbind(1))
	_summary = Style.label(rows, "")
	_notes = Style.label(rows, "")
	_notes.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_notes.custom_minimum_size = Vector2(Style.scaled(600), Style.scaled(50))
	add_child(rows)
	confirmed.connect(_apply)


func _process(_delta: float) -> void:
	if _task >= 0 and WorkerThreadPool.is_task_completed(_task):
		_wait()
		if not _stale:
			_show(_finished)
		_finished = {}
	if _stale and _task < 0:
		_stale = false
		_task = WorkerThreadPool.add_task(_work.bind(_path, _options()))


func _exit_tree() -> void:
	_wait()


func open(path: String) -> void:
	_path = path
	title = "Import " + path.get_file()
	_preview.texture = null
	for choice: OptionButton in [_encoding, _side, _order]:
		choice.select(0)
	_width.value = 0
	_depth.value = 0
	_smooth.button_pressed = false
	_flip.button_pressed = false
	_read_again()
	popup_centered()


func _add_row(label: String, field: Control) -> void:
	field.name = label.to_pascal_case()
	field.custom_minimum_size.x = Style.scaled(160)
	Style.label(_grid, label)
	_grid.add_child(field)


func _add_choice(label: String, items: Array) -> OptionButton:
	var choice := OptionButton.new()
	for item: String in items:
		choice.add_item(item)
	choice.item_selected.connect(_read_again.unbind(1))
	_add_row(label, choice)
	return choice


func _add_number(label: String, least: float, most: float, step: float, unit: String) -> SpinBox:
	var box := SpinBox.new()
	box.min_value = least
	box.max_value = most
	box.step = step
	box.suffix = unit
	_add_row(label, box)
	return box


func _show_row(field: Control, shown: bool) -> void:
	field.visible = shown
	_grid.get_child(field.get_index() - 1).visible = shown


func _options() -> Dictionary:
	var options := {"encoding": ENCODINGS[_encoding.text], "smooth": _smooth.button_pressed}
	options.flip = _flip.button_pressed
	if _side.selected > 0:
		options.longer_side = SIDES[_side.selected - 1]
	if _width.value and _depth.value:
		options["size"] = Vector2i(int(_width.value), int(_depth.value))
	if _order.selected > 0:
		options.big_endian = _order.selected == 2
	return options


func _read_again() -> void:
	_stale = true
	_progress.show()
	_summary.text = "Reading..."
	get_ok_button().disabled = true


func _work(path: String, options: Dictionary) -> void:
	_finished = TerrainGenerator.read_heightmap(path, options)


func _wait() -> void:
	if _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1


func _show(read: Dictionary) -> void:
	_read = read
	var works: bool = read.error == OK and _session.has_terrain()
	_progress.hide()
	get_ok_button().disabled = not works
	_preview.texture = ImageTexture.create_from_image(read.preview) if works else null
	_notes.text = "\n".join(read.warnings) if works else read.message
	_notes.add_theme_color_override(
		"font_color", get_theme_color("warning_color" if works else "error_color", "Editor")
	)
	_summary.text = "It cannot be imported."
	for field: Control in [_width, _depth, _order]:
		_show_row(field, not works or read.format.begins_with("RAW"))
	_show_row(_smooth, works and read.is_coarse)
	if works:
		for property: String in _numbers:
			_numbers[property].value = read.properties.get(property, _session.terrain.get(property))
		var sides: Vector2i = read.properties.resolution
		var unit := "with real heights" if read.properties.has("min_height") else "with no heights of its own"
		var facts := [read.format, read["size"].x, read["size"].y, unit, sides.x, sides.y]
		_summary.text = "%s, %d × %d, %s. The terrain becomes %d × %d." % facts


func _apply() -> void:
	var terrain := _session.terrain
	var properties: Dictionary = _read.properties
	for property: String in _numbers:
		var shown: float = _numbers[property].value
		# The box rounds, so the file's own figure stands unless it was changed.
		if absf(shown - properties.get(property, INF)) > 0.001:
			properties[property] = shown
	_session.edits.history.create_action("Terrain: Import Heightmap", UndoRedo.MERGE_DISABLE, terrain)
	for property: String in properties:
		_session.edits.record(terrain, property, properties[property])
	_session.edits.history.commit_action()
	_read = {}
	imported.emit(terrain)
	terrain.generated.connect(ViewCamera.frame.bind(terrain).unbind(1), CONNECT_ONE_SHOT)
	terrain.generate_async()
