@tool
extends RefCounted
## Puts each point that is clicked onto the end of a rail on the ground under the mouse.
##
## Godot's own tool leaves it on a plane through the point before, which is seldom where the ground is.

const Session := preload("../session.gd")

var _session: Session


func _init(session: Session) -> void:
	_session = session


## Call it before Godot's tool has had the click. `locate` gives the ground under the mouse, or an infinite point.
func watch_click(locate: Callable) -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var path := selected[0] as Path3D if selected.size() == 1 else null
	if path and path.curve and _session.sets_down() and _session.terrain_listing(path):
		_set_down.call_deferred(path, _points(path), locate.call())


func _points(path: Path3D) -> Array:
	return range(path.curve.point_count).map(path.curve.get_point_position)


func _set_down(path: Path3D, before: Array, ground: Vector3) -> void:
	var last := path.curve.point_count - 1
	if ground.is_finite() and last == before.size() and _points(path).slice(0, last) == before:
		var history := _session.edits.history
		history.create_action("Terrain: Set Point on the Ground", UndoRedo.MERGE_DISABLE, path)
		history.add_do_method(path.curve, "set_point_position", last, path.to_local(ground))
		history.add_undo_method(path.curve, "set_point_position", last, path.curve.get_point_position(last))
		history.commit_action()
