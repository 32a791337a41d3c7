@tool
extends RefCounted
## Changes that show at once, as in a drag, and become one entry in the history when they are done.

const Edits := preload("edits.gd")

## What each changed property held before, by its object and its name.
var _originals: Dictionary[Array, Variant] = {}


func change(object: Object, property: String, value: Variant) -> void:
	_originals.get_or_add([object, property], object.get(property))
	_write(object, property, value)


func cancel() -> void:
	for key: Array in _originals:
		if is_instance_valid(key[0]):
			_write(key[0], key[1], _originals[key])
	_originals.clear()


## Takes the changes back, and adds them to the action that is open.
func record(edits: Edits) -> void:
	var values: Dictionary[Array, Variant] = {}
	for key: Array in _originals:
		if is_instance_valid(key[0]):
			values[key] = key[0].get(key[1])
	cancel()
	for key: Array in values:
		edits.record(key[0], key[1], values[key])


func commit(edits: Edits, terrain: TerrainGenerator, title: String) -> void:
	if _originals:
		edits.history.create_action("Terrain: " + title, UndoRedo.MERGE_DISABLE, terrain)
		record(edits)
		edits.history.commit_action()


func _write(object: Object, property: String, value: Variant) -> void:
	if property.begins_with("metadata/"):
		object.set_meta(property.get_file(), value)
	else:
		object.set(property, value)
