extends RefCounted
## A stone to stamp on a canvas, either broken or worn round. Sizes are in metres.

const Canvas := preload("canvas.gd")
const SIDE := Canvas.SIDE
const FLANKS := 8
const FACES := 4
## No corner of a broken stone is drawn farther out than this many radii.
const REACH := 1.4

## The centre is a place in pixels.
var centre: Vector2
var radii: Vector2
## The long axis is turned from the horizontal by this many radians.
var turn := 0.0
var base := 0.0
var thickness: float
## The whole stone leans with this slope.
var tilt := Vector2.ZERO
var color: Color
## A flank would climb this many thicknesses over one radius.
var steepness := 4.0
## A top face falls by up to this many thicknesses over one radius.
var peak := 0.7
## At 1 the corners are barely cut, which leaves a block with four long flanks.
var squareness := 0.0
## Facets differ in lightness by up to this share.
var facet_contrast := 0.07


## Drops the stone at the lowest of some random places, so that a heap fills its own gaps.
func settle(canvas: Canvas, tries: int) -> void:
	base = INF
	for attempt: int in tries:
		var place := canvas.any_place()
		var level := _resting_level(canvas, place)
		if level < base:
			base = level
			centre = place


## Draws a convex polyhedron, whose height is the lowest of twelve planes. They are worked out four at a time.
func stamp_broken(canvas: Canvas) -> void:
	var heights := canvas.heights
	var colors := canvas.colors
	var planes := _facet_planes(canvas)
	var shades := PackedColorArray()
	for facet: int in planes.size():
		shades.append(color * canvas.between(1.0 - facet_contrast, 1.0 + facet_contrast))
	var straight := _bundled(planes.slice(0, 4))
	var corners := _bundled(planes.slice(4, FLANKS))
	var tops := _bundled(planes.slice(FLANKS))
	var to_stone := _to_stone(canvas)
	var bounds := _bounds(canvas, REACH)
	var lean := tilt / canvas.pixels_per_metre
	for y: int in range(bounds.position.y, bounds.end.y):
		var row := posmod(y, SIDE) * SIDE
		for x: int in range(bounds.position.x, bounds.end.x):
			var pixel := Vector2(x, y)
			var local := to_stone * pixel
			var point := Vector4(local.x, local.y, 1.0, 0.0)
			var flanks := (straight * point).min(corners * point)
			var flank := flanks.min_axis_index()
			if flanks[flank] < 0.0:
				continue
			var faces := tops * point
			var face := faces.min_axis_index()
			var height := base + minf(flanks[flank], faces[face]) * thickness + lean.dot(pixel - centre)
			var index := row + posmod(x, SIDE)
			if height > heights[index]:
				heights[index] = height
				colors[index] = shades[flank if flanks[flank] < faces[face] else FLANKS + face]


## Draws a dome whose outline is an ellipse with two and three slight lobes.
func stamp_worn(canvas: Canvas) -> void:
	var heights := canvas.heights
	var colors := canvas.colors
	var to_stone := _to_stone(canvas)
	var bounds := _bounds(canvas, 1.15)
	var lean := tilt / canvas.pixels_per_metre
	var phase := canvas.between(0.0, TAU)
	var lobes := canvas.between(0.03, 0.12)
	for y: int in range(bounds.position.y, bounds.end.y):
		var row := posmod(y, SIDE) * SIDE
		for x: int in range(bounds.position.x, bounds.end.x):
			var pixel := Vector2(x, y)
			var local := to_stone * pixel
			var angle := local.angle() + phase
			var inside := 1.0 - local.length_squared() * (1.0 + (sin(angle * 3.0) * 1.5 + sin(angle * 2.0)) * lobes)
			if inside <= 0.0:
				continue
			var height := base + sqrt(inside) * thickness + lean.dot(pixel - centre)
			var index := row + posmod(x, SIDE)
			if height > heights[index]:
				heights[index] = height
				colors[index] = color


func _resting_level(canvas: Canvas, place: Vector2) -> float:
	var sum := canvas.height_at(place)
	var highest := sum
	for flank: int in FLANKS:
		var offset := (Vector2.from_angle(flank * TAU / FLANKS) * radii * 0.7).rotated(turn)
		var level := canvas.height_at(place + offset * canvas.pixels_per_metre)
		sum += level
		highest = maxf(highest, level)
	return lerpf(sum / (FLANKS + 1), highest, 0.5) - thickness * 0.3


## Returns four straight flanks, four that cut the corners, and the top faces. Each is a slope and a central height.
func _facet_planes(canvas: Canvas) -> Array[Vector3]:
	var planes: Array[Vector3] = []
	var wander := lerpf(0.45, 0.2, squareness)
	for flank: int in FLANKS:
		var is_corner := flank >= 4
		var outward := Vector2.from_angle((flank + (0.5 if is_corner else 0.0)) * PI / 2.0)
		outward = outward.rotated(canvas.between(-wander, wander))
		var distance := canvas.between(0.6, 1.15) + squareness * 0.25 if is_corner else canvas.between(0.7, 1.0)
		planes.append(Vector3(-outward.x, -outward.y, distance) * steepness * canvas.between(0.5, 1.5))
	for face: int in FACES:
		var slope := canvas.any_direction() * peak * (face + 1.0) / FACES
		planes.append(Vector3(slope.x, slope.y, 1.0 + slope.length() * canvas.between(0.0, 0.35)))
	return planes


## Returns a matrix that turns a point (x, y, 1, 0) into the heights of four planes.
func _bundled(planes: Array[Vector3]) -> Projection:
	var matrix := Projection.ZERO
	for plane: int in planes.size():
		matrix.x[plane] = planes[plane].x
		matrix.y[plane] = planes[plane].y
		matrix.z[plane] = planes[plane].z
	return matrix


func _to_stone(canvas: Canvas) -> Transform2D:
	return Transform2D(turn, radii * canvas.pixels_per_metre, 0.0, centre).affine_inverse()


func _bounds(canvas: Canvas, reach: float) -> Rect2i:
	var long_axis := Vector2(radii.x, 0.0).rotated(turn)
	var short_axis := Vector2(0.0, radii.y).rotated(turn)
	var half := Vector2(Vector2(long_axis.x, short_axis.x).length(), Vector2(long_axis.y, short_axis.y).length())
	half *= reach * canvas.pixels_per_metre
	return Rect2i(Rect2(centre - half, half * 2.0)).grow(1)
