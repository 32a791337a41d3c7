@tool
extends HBoxContainer
## A small editor for one value, made from the description of a property.

signal edited(value: Variant)

const Style := preload("style.gd")
## These are stored as a share, and shown in percent.
const PERCENTAGES: Array[String] = ["rail_max_grade"]
## A slider shows up to this many more decimals than its step has, when its value needs them.
const MOST_EXTRA_DECIMALS := 2

## The node that a path is chosen from.
var path_base: Node

var _parts: Array[Control] = []
var _type: Variant.Type
## What a number is multiplied by to be shown.
var _factor := 1.0
var _step := 0.0


func _init(object: Object, property: String, title: String = "") -> void:
	var is_wanted := func(entry: Dictionary) -> bool: return entry.name == property
	var info: Dictionary = object.get_property_list().filter(is_wanted)[0]
	_type = info.type
	_factor = 100.0 if property in PERCENTAGES else 1.0
	path_base = object as Node
	if info.hint == PROPERTY_HINT_ENUM:
		_add_choices(info.hint_string.split(","), title)
	elif _type == TYPE_BOOL:
		var box := CheckBox.new()
		box.text = title if title else "On"
		box.toggled.connect(edited.emit)
		_parts.append(box)
	elif _type == TYPE_NODE_PATH:
		_add_node_picker()
	elif _type == TYPE_STRING:
		var line := LineEdit.new()
		line.text_submitted.connect(line.release_focus.unbind(1))
		line.focus_exited.connect(func() -> void: edited.emit(line.text))
		_parts.append(line)
	elif _type == TYPE_COLOR:
		var swatch := ColorPickerButton.new()
		swatch.tooltip_text = title
		swatch.edit_alpha = false
		swatch.focus_mode = FOCUS_NONE
		swatch.custom_minimum_size.x = Style.scaled(56)
		swatch.color_changed.connect(edited.emit)
		_parts.append(swatch)
	elif _type == TYPE_OBJECT:
		var picker := EditorResourcePicker.new()
		picker.tooltip_text = title
		picker.custom_minimum_size.x = Style.scaled(62 if info.hint_string == "Curve" else 140)
		if info.hint_string in ["Curve", "TerrainLineStyle"]:
			picker.resource_selected.connect(EditorInterface.edit_resource.unbind(1), CONNECT_DEFERRED)
		picker.base_type = info.hint_string
		picker.resource_changed.connect(edited.emit)
		_parts.append(picker)
	else:
		for label: String in ["x", "z"] if _type == TYPE_VECTOR2 else [title]:
			_add_slider(info.hint_string.split(","), label)
	for part: Control in _parts:
		part.size_flags_horizontal = SIZE_EXPAND_FILL
		add_child(part)


func show_value(value: Variant) -> void:
	for index: int in _parts.size():
		var part := _parts[index]
		if part is EditorSpinSlider:
			_show_number(part, (value[index] if value is Vector2 else type_convert(value, TYPE_FLOAT)) * _factor)
		elif part is OptionButton:
			part.select(clampi(type_convert(value, TYPE_INT), 0, part.item_count - 1))
		elif part is CheckBox:
			part.set_pressed_no_signal(type_convert(value, TYPE_BOOL))
		elif part is ColorPickerButton:
			# Setting the colour that it already has would lose the hue of a grey.
			if part.color != value:
				part.color = value
		elif part is EditorResourcePicker:
			part.edited_resource = value if value is Resource else null
		elif part is Button:
			part.text = str(value).get_file() if str(value) else "Assign..."
			part.tooltip_text = str(value)
		elif not part.has_focus():
			part.text = str(value)


func _add_choices(names: PackedStringArray, title: String) -> void:
	var choices := OptionButton.new()
	choices.tooltip_text = title
	choices.focus_mode = FOCUS_NONE
	choices.fit_to_longest_item = false
	for choice: String in names:
		choices.add_item(choice.get_slice(":", 0))
	choices.item_selected.connect(edited.emit)
	_parts.append(choices)


func _show_number(slider: EditorSpinSlider, number: float) -> void:
	var step := _step
	for decimal: int in MOST_EXTRA_DECIMALS:
		var steps := (number - slider.min_value) / step
		if absf(steps - roundf(steps)) > 0.005:
			step /= 10.0
	slider.set_block_signals(true)
	slider.step = step
	slider.set_block_signals(false)
	slider.set_value_no_signal(number)


func _add_node_picker() -> void:
	var picker := Button.new()
	picker.name = "Picker"
	picker.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	picker.pressed.connect(EditorInterface.popup_node_selector.bind(_on_node_picked, [&"Path3D"] as Array[StringName]))
	_parts.append(picker)


## The path is from the scene's root, and is empty if the choice was cancelled.
func _on_node_picked(path: NodePath) -> void:
	if not path.is_empty():
		edited.emit(path_base.get_path_to(EditorInterface.get_edited_scene_root().get_node(path)))


func _add_slider(hints: PackedStringArray, label: String) -> void:
	var slider := EditorSpinSlider.new()
	slider.label = label
	_step = hints[2].to_float() * _factor
	slider.min_value = hints[0].to_float() * _factor
	slider.max_value = hints[1].to_float() * _factor
	slider.step = _step
	slider.suffix = "%" if _factor != 1.0 else ""
	slider.exp_edit = "exp" in hints
	slider.allow_greater = "or_greater" in hints
	slider.allow_lesser = "or_less" in hints
	for hint: String in hints:
		if hint == "degrees" or hint.begins_with("suffix:"):
			slider.suffix = "°" if hint == "degrees" else hint.get_slice(":", 1)
	var widest := "%s %s %s" % [label, String.num(slider.max_value + _step, step_decimals(_step)), slider.suffix]
	var theme := EditorInterface.get_editor_theme()
	var font_size := theme.get_font_size("font_size", "LineEdit")
	var text_width := theme.get_font("font", "LineEdit").get_string_size(widest, 0, -1, font_size).x
	# Two sliders in one row would leave no room for its name.
	slider.custom_minimum_size.x = (
		Style.scaled(58) if _type == TYPE_VECTOR2 else text_width + Style.scaled(36 if label else 8)
	)
	slider.value_changed.connect(_on_slid)
	_parts.append(slider)


func _on_slid(value: float) -> void:
	edited.emit(
		Vector2(_parts[0].value, _parts[1].value) if _type == TYPE_VECTOR2 else type_convert(value / _factor, _type)
	)
