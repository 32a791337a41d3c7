@tool
extends VBoxContainer
## The problems, by their titles. Choosing one takes the view there, and shows its message and its fixes.

const Fixes := preload("fixes.gd")
const Problems := preload("problems.gd")
const Selection := preload("../selection.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const ViewCamera := preload("../view_camera.gd")
const Wording := preload("../wording.gd")
const MOST := 100
const MOST_ROWS_IN_VIEW := 5
const ROW_HEIGHT := 28.0
const PADDING := 20.0
const VIEW_DISTANCE := 120.0

var _session: Session
var _problems: Problems
var _tree := Tree.new()
var _details := VBoxContainer.new()
var _shown: Array[Dictionary] = []
var _explained := {}


func _init(session: Session, problems: Problems) -> void:
	_session = session
	_problems = problems
	name = "Diagnostics"
	var header := HBoxContainer.new()
	Style.label(header, "Problems").size_flags_horizontal = SIZE_EXPAND_FILL
	Style.button(header, "Close", "Close the list", func() -> void: _problems.is_open = false)
	add_child(header)
	_tree.hide_root = true
	_tree.hide_folding = true
	_tree.allow_reselect = true
	_tree.scroll_horizontal_enabled = false
	_tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_tree.item_selected.connect(_go_to_selected, CONNECT_DEFERRED)
	_tree.item_activated.connect(func() -> void: Selection.open(_problems.node_of(_problems.chosen)), CONNECT_DEFERRED)
	add_child(_tree)
	_details.name = "Details"
	add_child(_details)
	problems.changed.connect(_refresh, CONNECT_DEFERRED)
	_refresh()


func _refresh() -> void:
	visible = _problems.is_open
	if _shown != _problems.all:
		_shown = _problems.all
		_fill_list()
	if _explained != _problems.chosen:
		_explained = _problems.chosen
		_explain()


func _fill_list() -> void:
	_tree.clear()
	_tree.create_item()
	_tree.custom_minimum_size.y = Style.scaled(ROW_HEIGHT * mini(_shown.size(), MOST_ROWS_IN_VIEW) + PADDING)
	_tree.set_block_signals(true)
	var titles := _shown.slice(0, MOST).map(_title_of)
	for row: int in titles.size():
		var problem := _shown[row]
		var item := _tree.create_item()
		var ordinal := " (%d)" % titles.slice(0, row + 1).count(titles[row])
		item.set_text(0, titles[row] + (ordinal if titles.count(titles[row]) > 1 else ""))
		item.set_icon(0, Style.icon(Problems.ICONS[problem.severity]))
		item.set_tooltip_text(0, "%s (%s)\nClick to go there." % [problem.title, problem.code])
		item.set_metadata(0, problem)
		if problem == _problems.chosen:
			item.select(0)
	_tree.set_block_signals(false)


func _title_of(problem: Dictionary) -> String:
	var node := _problems.node_of(problem)
	return "%s: %s" % [problem.title, node.name] if node and node != _session.terrain else problem.title


func _explain() -> void:
	for child: Node in _details.get_children():
		_details.remove_child(child)
		child.queue_free()
	var node := _problems.node_of(_explained)
	if node == null:
		return
	var message := Style.label(_details, Wording.with_labels(_explained.message, _session.terrain))
	message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	message.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	message.custom_minimum_size.x = Style.scaled(200)
	message.add_theme_font_size_override("font_size", int(Style.scaled(12)))
	var fixes := Fixes.of(_session, _explained, node)
	for title: String in fixes:
		var button := Button.new()
		button.text = title
		button.focus_mode = FOCUS_NONE
		button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		button.pressed.connect(fixes[title])
		_details.add_child(button)


func _go_to_selected() -> void:
	if _tree.get_selected() == null:
		return
	var problem: Dictionary = _tree.get_selected().get_metadata(0)
	_problems.choose(problem)
	if _problems.has_place(problem):
		ViewCamera.look_at(_session.terrain, problem.position, VIEW_DISTANCE)
