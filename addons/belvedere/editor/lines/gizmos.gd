@tool
extends EditorNode3DGizmoPlugin
## Draws each solved line, coloured by grade, its tunnels and bridges, and how far each rail and station reaches.
## A line with a style can be seen as it is, so it is drawn only while it is being worked on.

const NodeValues := preload("node_values.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
## The most pieces that one line is drawn in.
const PIECES := 400
const RING := 48
## A tunnel has a rib, and a bridge a pier, at every so many pieces.
const RIB := 4
const LIFT := Vector3(0, 0.15, 0)
const LOOKOUT := Color(0.5, 0.85, 1.0)
const FAINT := Color(1, 1, 1, 0.4)
const PIXELS := 3.5

var _session: Session
var _material := ShaderMaterial.new()
## Whether a Line or Station tool is in hand, and the selection, as they were when last drawn.
var _drawn_for: Array = []
var _points: PackedVector3Array
var _colors: PackedColorArray


func _init(session: Session) -> void:
	_session = session
	_session.changed.connect(_redraw_if_changed)
	_material.shader = preload("../../shaders/wide_line.gdshader")
	_material.set_shader_parameter("pixels", Style.scaled(PIXELS))
	_material.render_priority = 10


func _get_gizmo_name() -> String:
	return "TerrainGenerator"


func _has_gizmo(node: Node3D) -> bool:
	return node is TerrainGenerator


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	var terrain: TerrainGenerator = gizmo.get_node_3d()
	if not terrain.generated.is_connected(terrain.update_gizmos.unbind(1)):
		terrain.generated.connect(terrain.update_gizmos.unbind(1))
	gizmo.clear()
	_points = []
	_colors = []
	var selected := EditorInterface.get_selection().get_selected_nodes()
	for index: int in terrain.rail_paths.size():
		var rail := NodeValues.rail_at(terrain, index)
		var is_whole := rail == null or rail in selected or NodeValues.style_of(terrain, rail) == null
		var profile := terrain.get_rail_profile(index) if is_whole or _is_laying() else {}
		for span: Dictionary in terrain.get_rail_spans(index) if profile and profile.rails[0] == index else []:
			if is_whole:
				_add_span(terrain, profile, span)
			else:
				_add_middle(profile, span)
	for index: int in terrain.station_paths.size():
		var platform := terrain.get_station_platform(index)
		if platform:
			_add_platform(terrain, platform)
	if _points:
		gizmo.add_mesh(TerrainAuthoring._make_wide_lines(_points, _colors), _material)


func _is_laying() -> bool:
	return _session.is_painting() and _session.tool != null and not _session.has_brush()


func _redraw_if_changed() -> void:
	var state := [_is_laying(), EditorInterface.get_selection().get_selected_nodes()]
	if state != _drawn_for:
		_drawn_for = state
		for terrain: TerrainGenerator in _session.terrains():
			terrain.update_gizmos()


func _add_middle(profile: Dictionary, span: Dictionary) -> void:
	var points: PackedVector3Array = profile.points
	var stride := maxi(5, points.size() / PIECES)
	var end: int = mini(profile.offsets.bsearch(span.end - 0.01), points.size() - 1)
	for first: int in range(profile.offsets.bsearch(span.start - 0.01), end, stride):
		var from := points[first]
		var to := points[mini(first + stride, end)]
		var color := Style.grade_color(
			(to.y - from.y) / maxf(Vector2(to.x - from.x, to.z - from.z).length(), 0.001), profile.max_grade
		)
		_add(from, to, Color(Style.STRUCTURE_COLORS.get(span.kind, color), 0.75))


func _add_span(terrain: TerrainGenerator, profile: Dictionary, span: Dictionary) -> void:
	var points: PackedVector3Array = profile.points
	var stride := maxi(3, points.size() / PIECES)
	var start: int = profile.offsets.bsearch(span.start - 0.01)
	var end: int = mini(profile.offsets.bsearch(span.end - 0.01), points.size() - 1)
	var last: Array[Vector3] = []
	for first: int in range(start, end, stride):
		var from := points[first]
		var to := points[mini(first + stride, end)]
		var run := Vector3(to.x - from.x, 0, to.z - from.z)
		var color := Style.grade_color((to.y - from.y) / maxf(run.length(), 0.001), profile.max_grade)
		var side := run.normalized().cross(Vector3.UP)
		var ends := _across(profile, mini(first + stride, end), side)
		last = last if last else _across(profile, first, side)
		for index: int in 3:
			_add(last[index], ends[index], Color(Style.STRUCTURE_COLORS.get(span.kind, color), 0.6) if index else color)
		last = ends
		var step := (first - start) / stride
		if span.kind == "tunnel" and (step % RIB == 0 or first + stride >= end):
			_add_rib(to if first + stride >= end else from, side, profile.tunnel_size)
		elif span.kind == "bridge" and step % RIB == 0:
			_add(from, _on_ground(terrain, from), Color(Style.STRUCTURE_COLORS.bridge, 0.6))
		# The reach is dashed.
		for reach: Vector3 in [side, -side] if step % 2 == 0 and span.kind not in Style.STRUCTURE_COLORS else []:
			reach *= profile.influence_radius
			_add(_on_ground(terrain, from + reach), _on_ground(terrain, to + reach), FAINT)


## Returns the middle of the bed at a point, and its two edges.
func _across(profile: Dictionary, point: int, right: Vector3) -> Array[Vector3]:
	var edge: Vector3 = (right + Vector3.UP * profile.cross_slopes[point]) * profile.widths[point] / 2
	return [profile.points[point], profile.points[point] + edge, profile.points[point] - edge]


func _add_rib(at: Vector3, side: Vector3, size: Vector2) -> void:
	var last := at + side * size.x / 2
	for step: int in range(1, 9):
		var way := Vector2.from_angle(step * PI / 8)
		var next := at + side * way.x * size.x / 2 + Vector3.UP * sqrt(absf(way.y)) * size.y
		_add(last, next, Color(Style.STRUCTURE_COLORS.tunnel, 0.6))
		last = next


func _add_platform(terrain: TerrainGenerator, platform: Dictionary) -> void:
	var edge := _outline(platform, platform.radius)
	var reach := _outline(platform, platform.radius + platform.blend_distance)
	var yard := _outline(platform.merged({"size": Vector2.ZERO, "outline": []}, true), platform.yard_radius)
	for step: int in edge.size():
		_add(edge[step - 1], edge[step], Style.STOP_COLOR if platform.is_stop else LOOKOUT)
	for step: int in reach.size():
		_add(_on_ground(terrain, reach[step - 1]), _on_ground(terrain, reach[step]), FAINT)
	for step: int in range(0, yard.size() if platform.yard_radius > 0.0 else 0, 2):
		_add(_on_ground(terrain, yard[step - 1]), _on_ground(terrain, yard[step]), Color(Style.STOP_COLOR, 0.5))


## Returns the points at a distance from the outline, or from the rectangle, which has no size on a round platform.
func _outline(platform: Dictionary, distance: float) -> PackedVector3Array:
	var corners := PackedVector2Array(platform.outline)
	if corners.is_empty():
		for step: int in RING:
			var way := Vector2.from_angle((step + 0.5) * TAU / RING)
			corners.append(way * distance + way.sign() * platform.size / 2)
	elif distance > 0.0:
		var grown := Geometry2D.offset_polygon(corners, distance, Geometry2D.JOIN_ROUND)
		corners = grown[0] if grown else corners
	var points := PackedVector3Array()
	var across: Vector3 = platform.axis.cross(Vector3.UP)
	for corner: Vector2 in corners:
		points.append(platform.position + platform.axis * corner.x + across * corner.y)
	return points


func _on_ground(terrain: TerrainGenerator, local: Vector3) -> Vector3:
	var height := terrain.get_height(terrain.to_global(local))
	return Vector3(local.x, height - terrain.global_position.y, local.z)


func _add(from: Vector3, to: Vector3, color: Color) -> void:
	if from.is_finite() and to.is_finite():
		_points.append_array([from + LIFT, to + LIFT])
		_colors.append_array([color, color])
