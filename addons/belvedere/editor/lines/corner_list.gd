@tool
extends VBoxContainer
## The corners of a platform's outline, a row for each.

signal edited(corners: PackedVector2Array)

const Style := preload("../style.gd")
const FEWEST_CORNERS := 3

var _corners := PackedVector2Array()


func show_corners(corners: PackedVector2Array) -> void:
	_corners = corners.duplicate()
	while get_child_count() > corners.size():
		var row := get_child(-1)
		remove_child(row)
		row.queue_free()
	while get_child_count() < corners.size():
		_add_row(get_child_count())
	for corner: int in corners.size():
		for axis: int in 2:
			get_child(corner).get_child(axis + 1).set_value_no_signal(corners[corner][axis])
		get_child(corner).get_child(-1).disabled = corners.size() <= FEWEST_CORNERS


func _add_row(corner: int) -> void:
	var row := HBoxContainer.new()
	Style.label(row, str(corner), true).custom_minimum_size.x = Style.scaled(22)
	for axis: int in 2:
		var slider := EditorSpinSlider.new()
		slider.label = ["x", "z"][axis]
		slider.suffix = "m"
		slider.step = 0.1
		slider.min_value = -100.0
		slider.allow_greater = true
		slider.allow_lesser = true
		slider.size_flags_horizontal = SIZE_EXPAND_FILL
		slider.value_changed.connect(_move.bind(corner, axis))
		row.add_child(slider)
	Style.button(row, "Add", "Add a corner after this one", _split.bind(corner))
	Style.button(row, "Remove", "Remove this corner", _remove.bind(corner))
	add_child(row)


func _move(metres: float, corner: int, axis: int) -> void:
	var corners := _corners.duplicate()
	corners[corner][axis] = metres
	edited.emit(corners)


func _split(corner: int) -> void:
	var corners := _corners.duplicate()
	corners.insert(corner + 1, corners[corner].lerp(corners[(corner + 1) % corners.size()], 0.5))
	edited.emit(corners)


func _remove(corner: int) -> void:
	var corners := _corners.duplicate()
	corners.remove_at(corner)
	edited.emit(corners)
