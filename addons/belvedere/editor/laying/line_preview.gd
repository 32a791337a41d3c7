@tool
extends RefCounted
## A line that has been solved but not laid: its figures, and how it is drawn over the view.

const Marks := preload("../views/marks.gd")
const Pointer := preload("../views/pointer.gd")
const Style := preload("../style.gd")
const Wording := preload("../wording.gd")
## These diagnostics say what was done, and not that something cannot be.
const NOTES: Array[String] = ["rail_regraded", "rail_reshaped", "deep_earthworks", "slope_limit_unreachable"]
## A problem within this many metres of a like one that the terrain has already is not new.
const SAME_PLACE := 25.0
## A curve with a greater radius than this, in metres, is called straight.
const STRAIGHT := 5000.0
## The most pieces that it is drawn in.
const PIECES := 240
## A bridge has a pier drawn at every so many pieces.
const PIER := 5
const GOOD := Color(0.45, 0.75, 1.0)

## The diagnostics that say why it cannot be built as asked.
var problems: Array[Dictionary] = []

var _solved: Dictionary
var _space: Transform3D
## The first and the last point of the stretch that is new.
var _stretch: Vector2i


## `rail` is the one that it would replace, if any. `curve` and `metadata` are as that sees them, or else the terrain.
func _init(terrain: TerrainGenerator, curve: Curve3D, metadata: Dictionary, rail: Path3D = null) -> void:
	var settings := metadata.duplicate()
	for name: StringName in rail.get_meta_list() if rail else []:
		if name.begins_with("rail_"):
			settings.get_or_add(String(name), rail.get_meta(name))
	for name: String in settings.keys():
		if settings[name] == null:
			settings.erase(name)
	_solved = TerrainAuthoring._preview_line(terrain, curve, settings, rail)
	_space = terrain.global_transform
	_stretch = Vector2i(0, _solved.get("points", []).size() - 1)
	var quoted_name := '"%s"' % (rail.name if rail else &"Preview")
	var known := terrain.get_diagnostics()
	for found: Dictionary in _solved.get("diagnostics", []):
		var is_same := func(old: Dictionary) -> bool:
			return old.code == found.code and old.position.distance_to(found.position) < SAME_PLACE
		if found.code not in NOTES and quoted_name in found.message and not known.any(is_same):
			problems.append(found.merged({"message": Wording.with_labels(found.message, terrain)}, true))


func has_line() -> bool:
	return _solved.has("points")


## Counts only what lies between a place and the line's end, or with `is_at_front` its start.
func keep_beyond(place: Vector3, is_at_front: bool) -> void:
	if not has_line():
		return
	var points: PackedVector3Array = _solved.points
	var local := _space.affine_inverse() * place
	var nearest := 0
	var least := INF
	for index: int in points.size():
		var apart := Vector2(points[index].x - local.x, points[index].z - local.z).length_squared()
		if apart < least:
			least = apart
			nearest = index
	_stretch = Vector2i(0, nearest) if is_at_front else Vector2i(nearest, points.size() - 1)


func figures() -> String:
	if not has_line():
		return ""
	var points: PackedVector3Array = _solved.points
	var curvatures: PackedFloat32Array = _solved.curvatures
	var steepest := 0.0
	var sharpest := 0.0
	for index: int in range(_stretch.x, _stretch.y):
		var step := points[index + 1] - points[index]
		steepest = maxf(steepest, absf(step.y) / Vector2(step.x, step.z).length())
		sharpest = maxf(sharpest, absf(curvatures[index]))
	var radius := "Radius %.0f m" % (1.0 / sharpest) if sharpest * STRAIGHT > 1.0 else "Straight"
	var start: float = _solved.offsets[_stretch.x]
	var end: float = _solved.offsets[_stretch.y]
	var rows: Array[String] = ["%.0f m    %s    Grade %.1f%%" % [end - start, radius, steepest * 100]]
	var works: Array[String] = []
	for kind: String in Style.STRUCTURE_COLORS:
		var length := 0.0
		for span: Dictionary in _solved.spans:
			length += maxf(minf(span.end, end) - maxf(span.start, start), 0.0) if span.kind == kind else 0.0
		if length >= 1.0:
			works.append("%s %.0f m" % [kind.capitalize(), length])
	var last_span: Dictionary = _solved.spans[0 if _stretch.y < points.size() - 1 else -1]
	if last_span.kind in Style.STRUCTURE_COLORS:
		works.append("Ends in a tunnel" if last_span.kind == "tunnel" else "Ends on a bridge")
	if works:
		rows.append("    ".join(works))
	var volumes := "Cut %+.0f m³    Fill %+.0f m³" % [_solved.cut_m3, _solved.fill_m3]
	rows.append(volumes + ("    Bore %+.0f m³" % _solved.tunnel_m3 if absf(_solved.tunnel_m3) >= 1.0 else ""))
	return "\n".join(rows)


## The first problem, without the name and the place that its message starts with.
func problem() -> String:
	if problems.is_empty():
		return ""
	return RegEx.create_from_string('^Rail "[^"]*" near \\([^)]*\\)').sub(problems[0].message, "The line")


func draw(canvas: Control, pointer: Pointer) -> void:
	for span: Dictionary in _solved.spans if has_line() else []:
		var first: int = _solved.offsets.bsearch(span.start - 0.01)
		var last: int = mini(_solved.offsets.bsearch(span.end - 0.01), _solved.points.size() - 1)
		var color: Color = Style.STRUCTURE_COLORS.get(span.kind, GOOD)
		var whole := _indexes(first, last)
		Marks.line(canvas, _places(pointer, whole), Color(color, 0.5), 1.5)
		var new := _indexes(maxi(first, _stretch.x), mini(last, _stretch.y))
		color = Marks.BAD if problems else color
		for step: int in range(0, new.size(), PIER) if span.kind == "bridge" else []:
			var top: Vector3 = _solved.points[new[step]]
			var foot := Vector3(top.x, _solved.land[new[step]], top.z)
			Marks.line(canvas, [pointer.project(_space * top), pointer.project(_space * foot)], color, 1.0)
		for side: float in [-0.5, 0.5]:
			Marks.line(canvas, _places(pointer, new, side), Color(color, 0.7), 1.0)
		Marks.line(canvas, _places(pointer, new), color, 4.0)
	for found: Dictionary in problems:
		Marks.ring(canvas, pointer.project(found.position), Marks.BAD)


func _indexes(first: int, last: int) -> Array:
	return range(first, last, maxi(2, _solved.points.size() / PIECES)) + [last] if first < last else []


## `side` is the share of the bed's width that they lie to the right.
func _places(pointer: Pointer, indexes: Array, side: float = 0.0) -> PackedVector2Array:
	var points: PackedVector3Array = _solved.points
	var places := PackedVector2Array()
	for index: int in indexes:
		var along := points[mini(index + 1, points.size() - 1)] - points[maxi(index - 1, 0)]
		var aside: Vector3 = along.cross(Vector3.UP).normalized() * side * _solved.widths[index]
		places.append(pointer.project(_space * (points[index] + aside)))
	return places
