@tool
extends EditorProperty
## Shows a property in the inspector with a Field, so that it reads as it does in the add-on's own panels.

const Field := preload("field.gd")

var _field: Field


func _init(object: Object, property: String) -> void:
	_field = Field.new(object, property)
	_field.edited.connect(func(value: Variant) -> void: emit_changed(property, value, "", true))
	add_child(_field)


func _update_property() -> void:
	_field.show_value(get_edited_object().get(get_edited_property()))
