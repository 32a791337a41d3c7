@tool
extends RefCounted
## Makes rivers and lakes that suit the land. The nodes that it returns are in the terrain's space, and in no tree.

const Edits := preload("../changes/edits.gd")
const Style := preload("../style.gd")
## The metadata in which a preset's water keeps the fingerprint that it was laid with.
const AS_LAID := "_terrain_as_laid"
## A traced river starts at this share of its width.
const SOURCE_SHARE := 0.35
const LAKE_RADIUS := 95.0
const SHORE_CORNERS := 11
## Sources are tried on a ring, at this share of the way to the edge.
const SOURCE_RING := 0.8
const SOURCE_COUNT := 20
## A source is no higher than this share of the height range, or its river would be a waterfall.
const HIGHEST_SOURCE := 0.3
## Metres: between a meandering river's points, to either side of its way down, and that it may climb to get there.
const MEANDER_STEP := 45.0
const MEANDER_WIDTH := 26.0
const MEANDER_RISE := 0.8
const MOST_POINTS := 100


static func river_through(points: PackedVector3Array, width: float) -> TerrainRiver:
	var river := TerrainRiver.new()
	river.name = "River"
	# The default depth suits the default width.
	river.depth = snappedf(river.depth * pow(width / river.width, 0.7), 0.05)
	river.width = width
	river.position = points[0]
	river.curve = _curve_through(Transform3D(Basis.IDENTITY, -points[0]) * points)
	return river


## Returns a river that widens from its source, and then the lakes on its way. `trace` is from `trace_river`.
static func traced(trace: Dictionary, to_terrain: Transform3D, width: float) -> Array[Node3D]:
	var river := river_through(to_terrain * PackedVector3Array(trace.points), width)
	river.width_curve = Curve.new()
	river.width_curve.add_point(Vector2(0, SOURCE_SHARE), 0, 1.0)
	river.width_curve.add_point(Vector2.ONE)
	var features: Array[Node3D] = [river]
	for place: Vector3 in trace.lakes:
		features.append(lake_in_hollow(to_terrain * place))
	return features


static func lake_in_hollow(place: Vector3) -> TerrainLake:
	var lake := TerrainLake.new()
	lake.name = "Lake"
	lake.position = place
	return lake


## Stands for the place and the shape of a river or a lake, to the centimetre.
static func fingerprint(water: Node3D) -> int:
	var places: Array = [water.position, water.basis.x, water.basis.z]
	if water is TerrainLake:
		places.append_array(
			Array(water.outline).map(func(corner: Vector2) -> Vector3: return Vector3(corner.x, 0, corner.y))
		)
	elif water.curve:
		places.append_array(range(water.curve.point_count).map(water.curve.get_point_position))
	return str(places.map(func(place: Vector3) -> Vector3i: return Vector3i((place * 100.0).round()))).hash()


## Whether a node is a preset's river or lake, and is still where and as that laid it.
static func is_as_laid(node: Node) -> bool:
	return (node is TerrainRiver or node is TerrainLake) and node.get_meta(AS_LAID, 0) == fingerprint(node)


## Returns the trace that runs furthest and passes nearest the middle, or nothing. The terrain is built, at the origin.
static func main_course(terrain: TerrainGenerator) -> Dictionary:
	var best := {}
	var best_score := 0.0
	var half := terrain.get_extent() / 2.0
	var ceiling := lerpf(terrain.min_height, terrain.max_height, HIGHEST_SOURCE)
	var is_low := func(point: Vector3) -> bool: return point.y < ceiling
	for index: int in SOURCE_COUNT:
		var around := Vector2.from_angle(index * TAU / SOURCE_COUNT)
		var flat := around / maxf(absf(around.x), absf(around.y)) * half * SOURCE_RING
		var trace := terrain.trace_river(Vector3(flat.x, 0, flat.y))
		var points := Array(trace.get("points", [])).filter(is_low)
		var score := 0.0
		for point: int in range(1, points.size()):
			var from_middle := Vector2(points[point].x, points[point].z).length() / half.length()
			score += points[point].distance_to(points[point - 1]) * maxf(1.0 - from_middle, 0.0) ** 2
		if score > best_score:
			best_score = score
			best = {"points": points, "lakes": Array(trace.lakes).filter(is_low)}
	return best.merged({"points": _meandering(terrain, best.points)}, true) if best else {}


## Swings a course from side to side wherever the valley's floor is level enough to allow it.
static func _meandering(terrain: TerrainGenerator, points: PackedVector3Array) -> PackedVector3Array:
	var curve := _curve_through(points)
	var length := curve.get_baked_length()
	var step := maxf(MEANDER_STEP, length / MOST_POINTS)
	var course := PackedVector3Array([points[0]])
	for index: int in range(1, floori(length / step)):
		var point := curve.sample_baked(index * step)
		var along := curve.sample_baked((index + 1) * step) - curve.sample_baked((index - 1) * step)
		var swing := sin(index * 1.05 + 0.9 * sin(index * 0.43 + terrain.seed)) * MEANDER_WIDTH
		var swung := point + along.cross(Vector3.UP).normalized() * swing
		var rise := absf(terrain.get_height(swung) - terrain.get_height(point))
		course.append(point.lerp(swung, minf(MEANDER_RISE / rise, 1.0)) if rise > 0.0 else point)
	course.append(points[-1])
	return course


## Returns a dug lake on the most level ground along the middle of a course.
static func lake_on(terrain: TerrainGenerator, course: PackedVector3Array) -> TerrainLake:
	var best := course[int(course.size() * 0.5)]
	var least_rise := INF
	for point: Vector3 in course.slice(int(course.size() * 0.3), int(course.size() * 0.8)):
		var rise := 0.0
		for corner: Vector2 in shore(LAKE_RADIUS * 1.2, terrain.seed):
			rise += absf(terrain.get_height(point + Vector3(corner.x, 0, corner.y)) - point.y)
		if rise < least_rise:
			least_rise = rise
			best = point
	return lake_at(best, terrain.seed)


static func lake_at(place: Vector3, variant: int) -> TerrainLake:
	var lake := lake_in_hollow((place + Vector3.DOWN).snappedf(0.01))
	lake.outline = shore(LAKE_RADIUS, variant)
	lake.outline_smoothing = 1.0
	return lake


## Returns a round outline with bays.
static func shore(radius: float, variant: int) -> PackedVector2Array:
	var outline := PackedVector2Array()
	for corner: int in SHORE_CORNERS:
		var angle := corner * TAU / SHORE_CORNERS
		var reach := 1.0 + 0.25 * sin(2.0 * angle + variant) + 0.16 * sin(corner * 2.4 + variant * 1.7)
		outline.append((Vector2.from_angle(angle) * radius * reach).snappedf(0.1))
	return outline


static func reversed(curve: Curve3D) -> Curve3D:
	var turned := Curve3D.new()
	for point: int in curve.point_count:
		turned.add_point(curve.get_point_position(point), curve.get_point_out(point), curve.get_point_in(point), 0)
	return turned


## Gives a river the course that water would take from its source if the river were not there.
static func trace_again(edits: Edits, terrain: TerrainGenerator, river: TerrainRiver) -> void:
	river.hide()
	terrain.generate()
	var trace := terrain.trace_river(river.to_global(river.curve.get_point_position(0)))
	river.show()
	if trace.is_empty():
		Style.warn("There is no way down from its source. Drag that onto dry land, away from the terrain's edge.")
		return
	var curve := _curve_through(river.global_transform.affine_inverse() * PackedVector3Array(trace.points))
	edits.set_property(terrain, "Trace River Again", river, "curve", curve)


static func _curve_through(points: PackedVector3Array) -> Curve3D:
	var curve := Curve3D.new()
	for point: Vector3 in points:
		# Godot logs errors for a curve that misses an axis by a rounding error.
		curve.add_point(point.snappedf(0.01))
	return curve
