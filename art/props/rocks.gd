extends RefCounted
## Builds rocks from a few blocks that lean on each other. Sizes are in metres.

const Block := preload("block.gd")
const Dice := preload("dice.gd")
const Prop := preload("prop.gd")
const ALBEDO := "res://addons/belvedere/surfaces/textures/rock.res"
const NORMAL := "res://addons/belvedere/surfaces/textures/rock_normal.res"
const TEXTURE_TILE := 5.5
const HULL_POINTS := 24
const BURIED_SHARE := 1.0 / 3.0
## Faces that meet at less than this many radians are shaded as one.
const SMOOTH_ANGLE := 0.6
## The foot of a rock is damp and a little green.
const FOOT_COLOR := Color(0.7, 0.73, 0.62)


static func boulder() -> Prop:
	var dice := Dice.new(91)
	var blocks: Array[Block] = [
		Block.new(dice, _placement(Vector3(-0.1, 0.3, 0.0), Vector3(0.88, 0.9, 0.8), 0.3, 0.3), 0.3, 8, 85),
		Block.new(dice, _placement(Vector3(0.5, -0.05, 0.15), Vector3(0.5, 0.58, 0.5), 0.8, -0.35), 0.3, 3, 40),
	]
	return _assemble(blocks, true)


static func slab() -> Prop:
	var dice := Dice.new(96)
	var blocks: Array[Block] = [
		Block.new(dice, _placement(Vector3(0.0, 0.05, 0.0), Vector3(1.5, 0.4, 1.05), 0.0, 0.13), 0.13, 5, 70),
		Block.new(dice, _placement(Vector3(0.1, 0.45, -0.1), Vector3(1.05, 0.27, 0.8), 0.3, 0.15), 0.13, 5, 70),
	]
	return _assemble(blocks, true)


static func stones() -> Prop:
	var dice := Dice.new(97)
	var blocks: Array[Block] = []
	for number: int in 4:
		var radius := 0.27 * pow(0.74, number)
		var place := Vector3.RIGHT.rotated(Vector3.UP, number * 2.1) * (0.25 + 0.25 * sqrt(number))
		var half_size := Vector3(1.15, 0.65, 0.9) * radius
		place.y = half_size.y * BURIED_SHARE
		var placement := _placement(place, half_size, dice.randf() * TAU, 0.3)
		blocks.append(Block.new(dice, placement, 0.32, 2 if number == 0 else 1, 22))
	return _assemble(blocks, false)


## The turn about the vertical and the tilt are in radians.
static func _placement(middle: Vector3, half_size: Vector3, turn: float, tilt: float) -> Transform3D:
	return Transform3D(Basis.from_euler(Vector3(0.0, turn, tilt)) * Basis.from_scale(half_size), middle)


static func _assemble(blocks: Array[Block], collides: bool) -> Prop:
	var uniforms := {
		"albedo_texture": load(ALBEDO),
		"normal_texture": load(NORMAL),
		"normal_depth": 0.55,
		"albedo_color": Color(1.08, 1.08, 1.06),
		"color_variation": 0.2,
	}
	var material := Prop.material("rock", uniforms)
	var points := PackedVector3Array()
	var bounds := AABB()
	for block: Block in blocks:
		for face: PackedVector3Array in block.chipped_faces:
			points.append_array(face)
	for point: Vector3 in points:
		bounds = bounds.expand(point)
	var lift := Vector3.DOWN * (bounds.position.y + bounds.size.y * BURIED_SHARE)
	var prop := Prop.new()
	for level: int in 2:
		var tool := SurfaceTool.new()
		tool.begin(Mesh.PRIMITIVE_TRIANGLES)
		for block: Block in blocks:
			_add_faces(tool, block.chipped_faces if level == 0 else block.rough_faces, lift, bounds.end.y + lift.y)
		tool.generate_tangents()
		tool.index()
		tool.set_material(material)
		prop.meshes.append(tool.commit())
	if collides:
		prop.shape = _hull(Transform3D(Basis(), lift) * points)
	return prop


## The texture is projected on each face from the side or from above, so that its beds run level.
static func _add_faces(tool: SurfaceTool, faces: Array[PackedVector3Array], lift: Vector3, height: float) -> void:
	for face: PackedVector3Array in faces:
		var facing := _area_vector(face).normalized()
		var axis := facing.abs().max_axis_index()
		for triangle: int in face.size() - 2:
			for corner: int in [0, triangle + 1, triangle + 2]:
				var place := face[corner] + lift
				var across := place.z if axis == Vector3.AXIS_X else place.x
				var down := place.z if axis == Vector3.AXIS_Y else -place.y
				tool.set_uv(Vector2(across, down) / TEXTURE_TILE)
				tool.set_normal(_smoothed(faces, face[corner], facing))
				tool.set_color(Color(FOOT_COLOR.lerp(Color.WHITE, smoothstep(-0.2, 0.6, place.y / height)), 0.0))
				tool.add_vertex(place)


static func _area_vector(face: PackedVector3Array) -> Vector3:
	var sum := Vector3.ZERO
	for corner: int in range(2, face.size()):
		sum += (face[corner] - face[0]).cross(face[corner - 1] - face[0])
	return sum


## Large faces weigh most, so they stay flat and the chips between them look worn.
static func _smoothed(faces: Array[PackedVector3Array], place: Vector3, facing: Vector3) -> Vector3:
	var sum := Vector3.ZERO
	for face: PackedVector3Array in faces:
		for corner: Vector3 in face:
			if corner.distance_to(place) < 0.001 and _area_vector(face).angle_to(facing) < SMOOTH_ANGLE:
				sum += _area_vector(face)
	return sum.normalized()


## Keeps the outermost point in each of a set of directions that are spread evenly over the sphere.
static func _hull(points: PackedVector3Array) -> ConvexPolygonShape3D:
	var kept := PackedVector3Array()
	for number: int in HULL_POINTS:
		var up := 1.0 - (number + 0.5) * 2.0 / HULL_POINTS
		var direction := Vector3(sqrt(1.0 - up * up), up, 0.0).rotated(Vector3.UP, number * Dice.GOLDEN_ANGLE)
		var outermost := points[0]
		for point: Vector3 in points:
			if point.dot(direction) > outermost.dot(direction):
				outermost = point
		if not kept.has(outermost):
			kept.append(outermost)
	var hull := ConvexPolygonShape3D.new()
	hull.points = kept
	return hull
