@tool
extends PanelContainer
## Edits one rule, and shows it on the ground while the mouse is on it.

signal removal_requested

const IdChoices := preload("id_choices.gd")
const LiveEdit := preload("../changes/live_edit.gd")
const MapMenu := preload("map_menu.gd")
const RangeSlider := preload("range_slider.gd")
const RulePreview := preload("rule_preview.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
## The title and the tooltip of each number, by its property.
const NUMBERS: Dictionary[String, Array] = {
	"min_value": ["From", "The least value that allows the full share. Faint means no limit."],
	"max_value": ["To", "The greatest value that allows the full share. Faint means no limit."],
	"feather": ["Fade", "How far outside the range the share falls to nothing."],
	"noise_amount": ["Noise", "Breaks up the border, by moving it about this much."],
	"noise_size": ["Patch Size", "The width of the noise's largest patches."],
}

var rule: TerrainScatterRule
var read_only := false

var _session: Session
var _preview: RulePreview
## Returns the terrain that the rule is for, or null.
var _find_terrain: Callable
var _edit := LiveEdit.new()
var _menu: MapMenu
var _buttons: Dictionary[String, Button] = {}
var _slider := RangeSlider.new()
var _ids := IdChoices.new()
var _grid := GridContainer.new()
var _numbers: Dictionary[String, EditorSpinSlider] = {}
var _is_number_held := false
var _warning: Label
## What the controls were last filled from.
var _shown: Array = []


func _init(session: Session, preview: RulePreview, given_rule: TerrainScatterRule, holder: Object) -> void:
	_session = session
	_preview = preview
	rule = given_rule
	_find_terrain = preview.terrain_of.bind(holder)
	name = "Rule"
	add_to_group(RulePreview.CARDS)
	var frame := StyleBoxFlat.new()
	frame.bg_color = Color(Style.color("font_color"), 0.06)
	frame.set_corner_radius_all(int(Style.scaled(4)))
	frame.set_content_margin_all(Style.scaled(5))
	add_theme_stylebox_override("panel", frame)
	var column := VBoxContainer.new()
	add_child(column)
	column.add_child(_make_header(holder))
	_warning = Style.label(column, "")
	_warning.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_warning.add_theme_color_override("font_color", Style.color("warning_color"))
	_slider.dragged.connect(func(low: float, high: float) -> void: _change({"min_value": low, "max_value": high}))
	_slider.released.connect(_commit)
	_ids.chosen.connect(_on_ids_chosen)
	_grid.columns = 2
	for property: String in NUMBERS:
		_make_number(property)
	for property: String in ["min_value", "max_value", "feather", "noise_amount"]:
		_grid.add_child(_numbers[property])
	for part: Control in [_slider, _ids, _grid, _numbers.noise_size]:
		column.add_child(part)
	session.rebuilt.connect(_refresh)
	# The inspector keeps its controls for a while after the plugin has gone.
	session.tree_exiting.connect(set_process.bind(false))


func _ready() -> void:
	_refresh()


func _exit_tree() -> void:
	if is_instance_valid(_session):
		_commit()


## The rule can change by undo or by a script, and says nothing when it does.
func _process(_delta: float) -> void:
	if is_visible_in_tree() and _shown != _state():
		_refresh()


## Whether one of its values is being dragged, or its menu is open.
func is_in_use() -> bool:
	return _slider.is_dragging() or _is_number_held or _menu.get_popup().visible


func terrain() -> TerrainGenerator:
	return _find_terrain.call()


func _make_header(holder: Object) -> Control:
	var header := HBoxContainer.new()
	header.add_theme_constant_override("separation", 0)
	_menu = MapMenu.new(_find_terrain, not holder is TerrainTexture)
	_menu.name = "Map"
	_menu.alignment = HORIZONTAL_ALIGNMENT_LEFT
	_menu.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_menu.chosen.connect(func(map: Dictionary) -> void: _apply(MapMenu.starting_values(map)))
	header.add_child(_menu)
	var invert := func() -> void: _apply({"invert": not rule.invert})
	var pin := func() -> void: _preview.pinned = null if _preview.pinned == self else self
	var inspect := func() -> void: EditorInterface.inspect_object(rule, "", true)
	_buttons.Invert = Style.button(header, "", "Invert: allow what lies outside the range", invert)
	_buttons.Invert.text = "Not"
	for state: String in ["font_pressed_color", "font_hover_pressed_color"]:
		_buttons.Invert.add_theme_color_override(state, RangeSlider.INK)
	_buttons.Pin = Style.button(header, "GuiVisibilityVisible", "Keep showing it on the ground", pin)
	_buttons.Open = Style.button(header, "Edit", "Open it as a resource, to save it or type a map's name", inspect)
	_buttons.Remove = Style.button(header, "Remove", "Remove the rule", removal_requested.emit)
	for title: String in _buttons:
		_buttons[title].name = title
		_buttons[title].toggle_mode = title in ["Invert", "Pin"]
		_buttons[title].visible = holder != rule or _buttons[title].toggle_mode
	return header


func _make_number(property: String) -> void:
	var number := EditorSpinSlider.new()
	number.name = property
	number.label = NUMBERS[property][0]
	number.tooltip_text = NUMBERS[property][1]
	number.hide_slider = true
	number.allow_greater = true
	number.allow_lesser = property.ends_with("_value")
	number.size_flags_horizontal = SIZE_EXPAND_FILL
	number.value_changed.connect(_on_number_changed.bind(property))
	number.grabbed.connect(func() -> void: _is_number_held = true)
	number.ungrabbed.connect(_on_number_released)
	# A click to type grabs it too, and never lets go.
	number.value_focus_entered.connect(_on_number_released)
	_numbers[property] = number


func _state() -> Array:
	var settings := (NUMBERS.keys() + ["map", "ids", "invert"]).map(rule.get)
	return [var_to_bytes(settings), read_only, _preview.pinned == self, _slider.is_dragging()]


func _refresh() -> void:
	_shown = _state()
	var map := TerrainAuthoring._describe_map_of(terrain(), rule)
	var has_ids: bool = not (map.get("choices", {}).is_empty() and rule.ids.is_empty())
	_menu.text = map.get("title", rule.map)
	_menu.tooltip_text = "%s\nThe map `%s`." % [map.get("hint", ""), map.get("name", rule.map)]
	_menu.icon = get_theme_icon("arrow", "OptionButton")
	_menu.disabled = read_only
	_warning.visible = map.get("is_missing", true)
	_warning.text = "The terrain has no such map, so this allows nothing. Choose another."
	_buttons.Invert.set_pressed_no_signal(rule.invert)
	_buttons.Invert.modulate.a = 1.0 if rule.invert else 0.5
	_buttons.Pin.set_pressed_no_signal(_preview.pinned == self)
	for title: String in ["Invert", "Open", "Remove"]:
		_buttons[title].disabled = read_only
	_ids.visible = has_ids
	_slider.visible = not has_ids and not map.is_empty()
	_grid.visible = _slider.visible
	_numbers.noise_size.visible = _slider.visible and rule.noise_amount > 0.0
	if has_ids:
		_ids.show_ids(map.get("choices", {}), _ticked(map), read_only)
	elif map:
		_show_range(map)
		_show_numbers(map)


## A rule may give a range of ids rather than a list.
func _ticked(map: Dictionary) -> PackedInt32Array:
	if rule.ids or not (is_finite(rule.min_value) or is_finite(rule.max_value)):
		return rule.ids
	return map.choices.keys().filter(func(id: int) -> bool: return id >= rule.min_value and id <= rule.max_value)


func _show_range(map: Dictionary) -> void:
	_slider.low = rule.min_value
	_slider.high = rule.max_value
	if map.wraps:
		var is_whole := not rule.max_value - rule.min_value < 360.0
		_slider.low = 0.0 if is_whole else fposmod(rule.min_value, 360.0)
		_slider.high = 360.0 if is_whole else 360.0 - fposmod(-rule.max_value, 360.0)
	# The slider grows to hold a value that was typed, but never under the mouse.
	if not _slider.is_dragging():
		var ends := [map.slider.x, map.slider.y, _slider.low, _slider.high].filter(is_finite)
		_slider.limits = Vector2(ends.min(), ends.max())
	_slider.unit = map.unit
	_slider.wraps = map.wraps
	_slider.feather = rule.feather
	_slider.is_inverted = rule.invert
	_slider.read_only = read_only
	_slider.queue_redraw()


func _show_numbers(map: Dictionary) -> void:
	var ends := {"min_value": _slider.low, "max_value": _slider.high}
	for property: String in _numbers:
		var number := _numbers[property]
		var value: float = ends.get(property, rule.get(property))
		var is_size := property == "noise_size"
		number.set_block_signals(true)
		number.step = 0.1 if is_size else _slider.step() / 10.0
		number.min_value = 0.1 if is_size else floorf(_slider.limits.x) if property in ends else 0.0
		number.max_value = 1000.0 if is_size else _slider.limits.y
		number.value = value if is_finite(value) else clampf(value, _slider.limits.x, _slider.limits.y)
		number.set_block_signals(false)
		number.suffix = "m" if is_size else map.unit
		number.modulate.a = 1.0 if is_finite(value) else 0.45
		number.read_only = read_only
		number.queue_redraw()


func _on_number_changed(value: float, property: String) -> void:
	var values := {"min_value": _slider.low, "max_value": _slider.high}
	values[property] = value
	# One end pushes the other along, rather than passing it.
	if values.min_value > values.max_value and not _slider.wraps and property.ends_with("_value"):
		values = {"min_value": value, "max_value": value}
	_change(values)
	if not _is_number_held:
		_commit()


func _on_number_released() -> void:
	_is_number_held = false
	_commit()


func _on_ids_chosen(ids: PackedInt32Array) -> void:
	_apply({"ids": ids, "min_value": -INF, "max_value": INF})


func _change(values: Dictionary) -> void:
	for property: String in values:
		_edit.change(rule, property, values[property])


func _apply(values: Dictionary) -> void:
	_change(values)
	_commit()


func _commit() -> void:
	_edit.commit(_session.edits, terrain(), "Change Rule")
