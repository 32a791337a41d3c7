@tool
extends RefCounted
## Changes what is selected in the editor.


## Selects one node alone, and shows it in the inspector. A node that has left the scene is passed over.
static func open(node: Node) -> void:
	if is_instance_valid(node) and node.is_inside_tree():
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)
		EditorInterface.edit_node(node)
