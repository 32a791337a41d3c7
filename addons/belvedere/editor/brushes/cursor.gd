@tool
extends RefCounted
## Draws the brush on the ground: an outer ring for its size and an inner one for its hardness.
## A cave brush is drawn as the outline of its solid shape.

const Marks := preload("../views/marks.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const POINTS := 96
## Lines each way in the stamp's preview.
const STAMP_LINES := 21


## `project` gives a world point's place on the canvas, or an infinite one when it cannot be seen.
static func draw(canvas: Control, session: Session, centre: Vector3, project: Callable) -> void:
	var painter := session.painter
	var color := color_of(session)
	if session.tool.is_solid and not session.picking:
		_draw_solid(canvas, session, centre, project)
	elif not session.picking:
		_ring(canvas, _outline(session, centre, painter.get_brush_radius()), project, color, 2.0)
		if painter.brush_falloff != TerrainControlPainter.FALLOFF_FLAT and "brush_falloff" not in session.tool.unused:
			var inner := _outline(session, centre, painter.brush_size * painter.brush_hardness)
			_ring(canvas, inner, project, Color(color, 0.7), 1.0)
	if session.tool.mode == TerrainControlPainter.MODE_STAMP and not session.strokes.is_stroking():
		_draw_stamp(canvas, painter.preview_stamp(centre, STAMP_LINES), project)
	var middle: Vector2 = project.call(centre)
	if middle.is_finite():
		canvas.draw_circle(middle, Style.scaled(3.5), Color(0, 0, 0, 0.6), true, -1, true)
		canvas.draw_circle(middle, Style.scaled(2.0), color, true, -1, true)


static func color_of(session: Session) -> Color:
	match session.tool.group:
		"biome":
			return session.palette().biome_color(session.painter.biome_id).lightened(0.35)
		"slope_limit":
			return Color(0.4, 0.85, 1.0)
		"mask":
			return session.palette().mask_color(session.painter.mask_index)
		"tint" when session.tool.mode == TerrainControlPainter.MODE_TINT:
			return session.painter.tint_color
	return Color.WHITE


static func _draw_stamp(canvas: Control, points: PackedVector3Array, project: Callable) -> void:
	for line: int in range(0, STAMP_LINES, 2) if points else []:
		var column := range(line, points.size(), STAMP_LINES).map(func(i: int) -> Vector3: return points[i])
		for run: PackedVector3Array in [points.slice(line * STAMP_LINES, (line + 1) * STAMP_LINES), column]:
			_ring(canvas, run, project, Color(1, 1, 1, 0.55), 0.7)


static func _draw_solid(canvas: Control, session: Session, centre: Vector3, project: Callable) -> void:
	var shape := _shape(session.painter.brush_shape)
	var is_cube := session.painter.brush_shape == TerrainControlPainter.SHAPE_SQUARE
	var basis := session.terrain.global_basis.scaled(Vector3.ONE * session.painter.get_brush_radius())
	for axis: int in 3:
		var plane := Transform3D(basis[(axis + 1) % 3], basis[axis], basis[(axis + 2) % 3], centre)
		for side: float in [-1.0, 1.0] if is_cube else [0.0]:
			var points := plane.translated_local(Vector3.UP * side) * shape
			_ring(canvas, points, project, Color(1, 1, 1, 1.0 if axis == 1 else 0.55), 1.5 if axis == 1 else 1.0)


## A closed, level outline of radius 1.
static func _shape(shape: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	for step: int in POINTS + 1:
		var way := Vector2.from_angle(step * TAU / POINTS)
		match shape:
			TerrainControlPainter.SHAPE_SQUARE:
				way /= maxf(absf(way.x), absf(way.y))
			TerrainControlPainter.SHAPE_DIAMOND:
				way /= absf(way.x) + absf(way.y)
		points.append(Vector3(way.x, 0, way.y))
	return points


static func _outline(session: Session, centre: Vector3, radius: float) -> PackedVector3Array:
	var terrain := session.terrain
	var points := Transform3D(terrain.global_basis * radius, centre) * _shape(session.painter.brush_shape)
	for index: int in points.size():
		var height := terrain.get_height(points[index])
		points[index].y = terrain.get_natural_height(points[index]) if is_nan(height) else height
	return points


static func _ring(canvas: Control, points: PackedVector3Array, project: Callable, color: Color, width: float) -> void:
	var place_of := func(point: Vector3) -> Vector2: return project.call(point) if point.is_finite() else Vector2.INF
	Marks.line(canvas, Array(points).map(place_of), color, width)
