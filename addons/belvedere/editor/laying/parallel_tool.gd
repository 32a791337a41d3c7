@tool
extends "gesture.gd"
## Lays a track beside a line, between two clicks. It follows that line from then on.

const LineChoices := preload("line_choices.gd")
const LinePreview := preload("line_preview.gd")
const Marks := preload("../views/marks.gd")
const NodeValues := preload("../lines/node_values.gd")
const Route := preload("route.gd")
const RouteEdits := preload("route_edits.gd")
const Snapping := preload("snapping.gd")
## A line is found up to this many pixels away, or this many metres.
const REACH := Vector2(60, 25)
## Two tracks on rails share this many metres of their beds, and other lines leave it between theirs.
const SHARED_BED := 1.0
## On the inside of a curve it is tighter than its line by the spacing. It may keep this share of that radius.
const RADIUS_SHARE := 0.85

var _choices: LineChoices
## The line that is followed, and 1 on its right or -1 on its left.
var _beside: Path3D
var _side := 1.0
## The places of the first click and of the next. Each is infinite until there is one.
var _start := Vector3.INF
var _target := Vector3.INF
var _preview: LinePreview


func _init(given_session: Session, given_pointer: Pointer, choices: LineChoices) -> void:
	super(given_session, given_pointer)
	_choices = choices


func draw(canvas: Control) -> void:
	if _preview == null and _has_stretch():
		_preview = LinePreview.new(terrain, _route().to_curve(terrain), _metadata(terrain.get_path_to(_beside)))
	if _preview:
		_preview.draw(canvas, pointer)
	Marks.handle(canvas, pointer.project(_start), false)
	Marks.ring(canvas, pointer.project(_target), Marks.HOT)
	if _preview:
		Marks.caption(canvas, pointer.mouse, _preview.figures(), _preview.problem())
	elif _target.is_finite() and not _start.is_finite():
		Marks.caption(canvas, pointer.mouse, "Click to start beside %s" % _beside.name)


func _hover() -> void:
	_preview = null
	_target = Vector3.INF
	var picked := pointer.line(terrain)
	var at := pointer.on_level(picked.point.y) if picked else pointer.ground(terrain)
	if _start.is_finite() and not (is_instance_valid(_beside) and _beside.is_inside_tree()):
		_finish()
	if not at.is_finite():
		return
	if not _start.is_finite():
		var nearest := picked if picked else terrain.get_nearest_rail(at)
		var reach := maxf(pointer.metres_per_pixel(at) * Style.scaled(REACH.x), REACH.y)
		var is_near: bool = nearest and ((nearest.point - at) * Vector3(1, 0, 1)).length() <= reach
		_beside = NodeValues.rail_at(terrain, nearest.index) if is_near else null
	for found: Dictionary in TerrainAuthoring._find_on_line(terrain, terrain.get_rail_index(_beside), [at]):
		var right: Vector3 = found.direction.cross(Vector3.UP)
		if not _start.is_finite():
			_side = 1.0 if right.dot(at - found.point) >= 0.0 else -1.0
		_target = Snapping.at_end_if_near(pointer, found) + right * _side * _spacing()


func _click() -> void:
	if _has_stretch():
		var metadata := _metadata(RouteEdits.path_from_child(_beside, terrain))
		RouteEdits.add_line(session.edits, terrain, _route(), metadata)
		_finish()
	elif not _start.is_finite():
		_start = _target


func _begin_drag() -> void:
	_start = _start if _start.is_finite() else _target


func _drag() -> void:
	_hover()


func _end_drag() -> void:
	_click()


func _finish() -> bool:
	var had_started := _start.is_finite()
	_start = Vector3.INF
	_preview = null
	return had_started


func _has_stretch() -> bool:
	return _start.is_finite() and _target.is_finite() and _start.distance_to(_target) > _spacing()


func _route() -> Route:
	var route := Route.new()
	route.waypoints = [Route.Waypoint.new(_start), Route.Waypoint.new(_target)]
	return route


func _metadata(path: NodePath) -> Dictionary:
	var metadata := {"rail_style": _choices.style, "rail_beside": path, "rail_spacing": _spacing()}
	var radius: float = (NodeValues.of(terrain, _beside, "rail_min_radius") - _spacing()) * RADIUS_SHARE
	metadata.rail_min_radius = clampf(floorf(radius), 0.0, _value("rail_min_radius"))
	metadata.rail_crossing = _beside.get("metadata/rail_crossing")
	return metadata


func _spacing() -> float:
	if _choices.spacing > 0.0:
		return _choices.spacing
	var touching: float = (NodeValues.of(terrain, _beside, "rail_bed_width") + _value("rail_bed_width")) / 2.0
	var styles: Array[TerrainLineStyle] = [NodeValues.style_of(terrain, _beside), _style()]
	return maxf(touching - SHARED_BED if styles.all(Snapping.runs_on_rails) else touching + SHARED_BED, 1.0)


func _style() -> TerrainLineStyle:
	return _choices.style if _choices.style else terrain.rail_style


## What the new line will have for one of the `rail_*` properties.
func _value(property: String) -> float:
	return _style().get(property) if _style() and _style().get(property) != null else terrain.get(property)
