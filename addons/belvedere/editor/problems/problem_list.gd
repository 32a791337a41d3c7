@tool
extends VBoxContainer
## The diagnostics of the terrain and its scatters. A click moves the view to the place, and a double click selects the
## node.

const PropEdits := preload("../changes/prop_edits.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const ViewCamera := preload("../view_camera.gd")
const MOST := 50
const VIEW_DISTANCE := 80.0

var _session: Session
var _title: Label
var _tree := Tree.new()
var _shown: Array[Dictionary] = []


func _init(session: Session) -> void:
	_session = session
	name = "Diagnostics"
	_title = Style.label(self, "")
	_tree.hide_root = true
	_tree.hide_folding = true
	_tree.allow_reselect = true
	_tree.scroll_horizontal_enabled = false
	_tree.size_flags_vertical = SIZE_EXPAND_FILL
	_tree.item_selected.connect(_jump, CONNECT_DEFERRED)
	_tree.item_activated.connect(_select_node, CONNECT_DEFERRED)
	add_child(_tree)


func refresh() -> void:
	var found := _session.terrain.get_diagnostics().duplicate()
	for scatter: TerrainScatter in PropEdits.scatters_on(_session.terrain):
		for problem: Dictionary in scatter.get_diagnostics():
			var own := {
				"message": "%s: %s" % [scatter.name, problem.message], "node": _session.terrain.get_path_to(scatter)
			}
			found.append(problem.merged(own, true))
	_title.text = "Problems (%d)" % found.size() if found else "No problems"
	_tree.visible = not found.is_empty()
	size_flags_vertical = SIZE_EXPAND_FILL if found else SIZE_FILL
	if found == _shown:
		return
	_shown = found
	_tree.clear()
	_tree.create_item()
	for problem: Dictionary in found.slice(0, MOST):
		var item := _tree.create_item()
		item.set_text(0, problem.message)
		item.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
		item.set_custom_color(0, Style.color("warning_color"))
		item.set_tooltip_text(0, "%s\nClick to go there. Double-click to select the node." % problem.code)
		item.set_metadata(0, problem)


func _jump() -> void:
	if _tree.get_selected():
		ViewCamera.look_at(_session.terrain, _tree.get_selected().get_metadata(0).position, VIEW_DISTANCE)


func _select_node() -> void:
	var node := (
		_session.terrain.get_node_or_null(_tree.get_selected().get_metadata(0).node) if _tree.get_selected() else null
	)
	if node:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)
