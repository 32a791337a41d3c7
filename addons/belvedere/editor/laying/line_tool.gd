@tool
extends "gesture.gd"
## Lays a line a click at a time, and drags, adds and removes the points of those that are there.

const LineChoices := preload("line_choices.gd")
const LineHandles := preload("line_handles.gd")
const LinePreview := preload("line_preview.gd")
const Marks := preload("../views/marks.gd")
const NodeValues := preload("../lines/node_values.gd")
const Route := preload("route.gd")
const RouteEdits := preload("route_edits.gd")
const Snapping := preload("snapping.gd")
## A stretch is at least this many metres long.
const SHORTEST := 2.0

var _choices: LineChoices
var _handles := LineHandles.new()
## The first click of a new line, and the line that is being added to. Undoing its first stretch leaves the click.
var _start: Route.Waypoint
var _rail: Path3D
var _adds_at_front := false
## Where a click would go, or null. The route so far is read again for each place, so that undo needs no care.
var _target: Route.Waypoint
var _so_far := Route.new()
var _closes_loop := false
var _preview: LinePreview


func _init(given_session: Session, given_pointer: Pointer, choices: LineChoices) -> void:
	super(given_session, given_pointer)
	_choices = choices


## The stretch that a click would lay, or null. It is solved when it is first asked for, which is once in a frame.
func preview() -> LinePreview:
	if _preview == null and _is_drawing() and _target:
		var holder: Node3D = _rail if _has_rail() else terrain
		var route := _with_target()
		var metadata := route.to_metadata(holder.get_path_to).merged(_chosen_metadata())
		_preview = LinePreview.new(terrain, route.to_curve(holder), metadata, _rail if _has_rail() else null)
		_preview.keep_beyond(_tip().position, _adds_at_front)
	return _preview


func draw(canvas: Control) -> void:
	if preview():
		preview().draw(canvas, pointer)
	if _is_drawing() and not _has_rail():
		Marks.handle(canvas, pointer.project(_start.position), false)
	elif not _is_drawing():
		_handles.draw(canvas, pointer)
	if is_dragging and not _is_drawing():
		return
	if _target and (_target.station or _target.anchor or _closes_loop) and (_is_drawing() or _handles.hot < 0):
		Marks.ring(canvas, pointer.project(_target.position), Marks.HOT)
	elif _target and (_is_drawing() or _handles.hot < 0):
		Marks.handle(canvas, pointer.project(_target.position), false, 3.0)
	var text := "\n".join([preview().figures() if preview() else "", _hint()]).strip_edges()
	Marks.caption(canvas, pointer.mouse, text, preview().problem() if preview() else "")


func _hover() -> void:
	_preview = null
	if _start and not (_is_usable(_start.station) and _is_usable(_start.anchor)):
		_start = null
	_so_far = Route.new(terrain, _rail) if _has_rail() else Route.new()
	if _start and not _has_rail():
		_so_far.waypoints.append(_start)
	if not _is_drawing():
		_handles.hover(terrain, pointer)
	var other_end := _so_far.waypoints[-1 if _adds_at_front else 0] if _so_far.waypoints.size() > 2 else null
	_target = _snapped()
	_closes_loop = other_end != null and other_end.anchor == null and _is_at(other_end) and not ignores_snaps
	if _closes_loop:
		_target = other_end
	elif _is_drawing() and _is_at(_tip()):
		_target = null


func _click() -> void:
	if _is_drawing():
		_lay_stretch()
	elif erases and _handles.hot >= 0:
		RouteEdits.remove_waypoint(session.edits, terrain, _handles.rail, _handles.hot)
	elif erases and _handles.on_line.is_finite():
		RouteEdits.remove(session.edits, terrain, _handles.rail)
	elif _continues():
		_rail = _handles.rail
		_adds_at_front = _handles.hot == 0
	elif not erases:
		_start = _target


func _begin_drag() -> void:
	if _is_drawing():
		return
	if _handles.hot >= 0 or _handles.can_insert() and not ignores_snaps:
		_handles.grab(pointer)
		session.rail_edited.emit(_handles.rail)
	else:
		_start = _target
		_handles.hot = -1


func _drag() -> void:
	if _is_drawing() or _start:
		_hover()
	elif _handles.hot >= 0:
		_handles.drag(pointer, live, not ignores_snaps)


func _end_drag() -> void:
	if _is_drawing():
		_lay_stretch()
	else:
		live.commit(session.edits, terrain, "Move Point")


func _finish() -> bool:
	var was_drawing := _is_drawing()
	_start = null
	_rail = null
	_adds_at_front = false
	_so_far = Route.new()
	_preview = null
	return was_drawing


func _lay_stretch() -> void:
	if _target == null:
		if _is_at(_tip()):
			_finish()
		return
	var route := _with_target()
	if _has_rail():
		RouteEdits.write(live, _rail, route)
		for name: String in _chosen_metadata():
			live.change(_rail, "metadata/" + name, _chosen_metadata()[name])
		live.commit(session.edits, terrain, "Lay Line")
	else:
		_rail = RouteEdits.add_line(session.edits, terrain, route, _chosen_metadata())
	_handles.rail = _rail
	session.rail_edited.emit(_rail)
	if _closes_loop or _target.anchor:
		_finish()


func _with_target() -> Route:
	var route := Route.new()
	route.waypoints = _so_far.waypoints.duplicate()
	route.closed = _closes_loop
	if not _closes_loop:
		route.waypoints.insert(0 if _adds_at_front else route.waypoints.size(), _target)
	route.aim_ends(Snapping.runs_on_rails(_style()))
	return route


## A line that was there before keeps its own style and crossings, unless another crossing is chosen.
func _chosen_metadata() -> Dictionary[String, Variant]:
	var metadata: Dictionary[String, Variant] = {}
	var crossing: Variant = LineChoices.CROSSINGS.values()[_choices.crossing]
	if _start or crossing != null:
		metadata.rail_crossing = crossing
	if _start:
		metadata.rail_style = _choices.style
	return metadata


func _snapped() -> Route.Waypoint:
	var snapped: Route.Waypoint = null if ignores_snaps else Snapping.to_station(terrain, pointer)
	if snapped == null and not ignores_snaps:
		snapped = Snapping.to_line(terrain, pointer, _style(), _rail if _has_rail() else null)
	return snapped if snapped else Snapping.to_ground(terrain, pointer)


func _hint() -> String:
	if _is_drawing():
		if _target == null:
			return "Click to finish" if _is_at(_tip()) else ""
		if _closes_loop:
			return "Close the loop"
		if _target.station:
			return "Stop at %s" % _target.station.name
		return "Join %s, or click beyond it to cross" % _target.anchor.name if _target.anchor else ""
	if erases:
		var whole := "Remove %s" % _handles.rail.name if _handles.on_line.is_finite() else ""
		return "Remove this point" if _handles.hot >= 0 else whole
	var click := ""
	if _continues():
		click = "Click to continue %s" % _handles.rail.name
	elif _target and (_target.station or _target.anchor):
		click = "Click to start from %s" % (_target.station if _target.station else _target.anchor).name
	var drag := "Drag to move" if _handles.hot >= 0 else "Drag to add a point" if _handles.can_insert() else ""
	return "\n".join([click, drag]).strip_edges()


## Whether a click adds to the line under the mouse. One of another style, or a stub, gets a new line at its end.
func _continues() -> bool:
	if not _handles.is_on_free_end() or ignores_snaps or NodeValues.of(terrain, _handles.rail, "rail_line"):
		return false
	return NodeValues.style_of(terrain, _handles.rail) == _style()


func _style() -> TerrainLineStyle:
	return _choices.style if _choices.style else terrain.rail_style


func _is_drawing() -> bool:
	return not _so_far.waypoints.is_empty()


func _has_rail() -> bool:
	return is_instance_valid(_rail) and _rail.is_inside_tree()


func _is_usable(node: Variant) -> bool:
	return typeof(node) == TYPE_NIL or is_instance_valid(node) and node.is_inside_tree()


func _tip() -> Route.Waypoint:
	return _so_far.waypoints[0 if _adds_at_front else -1]


func _is_at(waypoint: Route.Waypoint) -> bool:
	var here := _snapped()
	if here == null:
		return pointer.is_on(waypoint.position)
	var apart := (here.position - waypoint.position) * Vector3(1, 0, 1)
	return pointer.is_on(waypoint.position) or apart.length() < SHORTEST
