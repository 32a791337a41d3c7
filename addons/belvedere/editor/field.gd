@tool
extends HBoxContainer
## A small editor for one value, made from the description of a property.

signal edited(value: Variant)

const Style := preload("style.gd")

var _parts: Array[Control] = []
var _type: Variant.Type


func _init(object: Object, property: String, title: String = "") -> void:
	var is_wanted := func(entry: Dictionary) -> bool: return entry.name == property
	var info: Dictionary = object.get_property_list().filter(is_wanted)[0]
	_type = info.type
	if info.hint == PROPERTY_HINT_ENUM:
		_add_choices(info.hint_string.split(","), title)
	elif _type == TYPE_BOOL:
		var box := CheckBox.new()
		box.text = title if title else "On"
		box.toggled.connect(edited.emit)
		_parts.append(box)
	elif _type in [TYPE_STRING, TYPE_NODE_PATH]:
		var line := LineEdit.new()
		line.text_submitted.connect(line.release_focus.unbind(1))
		line.focus_exited.connect(func() -> void: edited.emit(type_convert(line.text, _type)))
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
			part.set_value_no_signal(value[index] if value is Vector2 else type_convert(value, TYPE_FLOAT))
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


func _add_slider(hints: PackedStringArray, label: String) -> void:
	var slider := EditorSpinSlider.new()
	slider.label = label
	slider.min_value = hints[0].to_float()
	slider.max_value = hints[1].to_float()
	slider.step = hints[2].to_float()
	slider.exp_edit = "exp" in hints
	slider.allow_greater = "or_greater" in hints
	slider.allow_lesser = "or_less" in hints
	for hint: String in hints:
		if hint == "degrees" or hint.begins_with("suffix:"):
			slider.suffix = "°" if hint == "degrees" else hint.get_slice(":", 1)
	slider.custom_minimum_size.x = Style.scaled(62 + 7 * label.length())
	slider.value_changed.connect(_on_slid)
	_parts.append(slider)


func _on_slid(value: float) -> void:
	edited.emit(Vector2(_parts[0].value, _parts[1].value) if _type == TYPE_VECTOR2 else type_convert(value, _type))
