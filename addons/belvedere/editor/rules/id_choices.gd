@tool
extends HFlowContainer
## A tick for each biome, or each value of a channel, by its name.

signal chosen(ids: PackedInt32Array)

var _names := {}


func _init() -> void:
	name = "Ids"


## `names` is by id. A ticked id with no name is shown by its number, so that it can be taken off.
func show_ids(names: Dictionary, ticked: PackedInt32Array, read_only: bool) -> void:
	var all := names.duplicate()
	for id: int in ticked:
		all.get_or_add(id, str(id))
	if all != _names:
		_rebuild(all)
	for box: CheckBox in get_children():
		box.set_pressed_no_signal(box.get_meta("id") in ticked)
		box.disabled = read_only


func _rebuild(names: Dictionary) -> void:
	_names = names
	for child: Node in get_children():
		remove_child(child)
		child.queue_free()
	for id: int in names:
		var box := CheckBox.new()
		box.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		box.text = names[id]
		box.set_meta("id", id)
		box.toggled.connect(_on_toggled.unbind(1))
		add_child(box)


func _on_toggled() -> void:
	var ids := PackedInt32Array()
	for box: CheckBox in get_children():
		if box.button_pressed:
			ids.append(box.get_meta("id"))
	chosen.emit(ids)
