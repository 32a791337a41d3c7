extends RefCounted
## An angular block of stone: what is left of space when planes have cut it. Sizes are in metres.

const Dice := preload("dice.gd")
const SQUARE_FACES: Array[Vector3] = [
	Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK
]
## Each face starts as a square that reaches this far from its middle.
const UNCUT_REACH := 20.0

## The faces of the rough block, and those that it has once its edges are chipped. Each runs clockwise.
var rough_faces: Array[PackedVector3Array]
var chipped_faces: Array[PackedVector3Array]


## `placement` maps a cube from -1 to 1 onto the block. Its faces are tilted by about `skew` radians, it loses
## `corners` large corners, and then `chips` small ones.
func _init(dice: Dice, placement: Transform3D, skew: float, corners: int, chips: int) -> void:
	var planes: Array[Plane] = []
	for normal: Vector3 in SQUARE_FACES:
		planes.append(Plane((normal + dice.direction() * skew + Vector3.UP * skew * 0.7).normalized(), 0.92))
	for corner: int in corners:
		var normal := Vector3(1.0, dice.randf_range(-0.2, 1.3), 0.0).normalized()
		normal = normal.rotated(Vector3.UP, PI * 0.25 + corner * PI * 0.5 + dice.spread(0.5))
		planes.append(_cut(planes, normal, dice.randf_range(0.2, 0.42)))
	for index: int in planes.size():
		planes[index] = placement * planes[index]
	rough_faces = _faces(planes)
	var rough := planes.duplicate()
	var thickness := placement.basis.get_scale().y
	for chip: int in chips:
		planes.append(_cut(rough, dice.direction(), thickness * dice.randf_range(0.04, 0.13)))
	chipped_faces = _faces(planes)


## Returns the plane that takes `depth` off the block from the side that `normal` points to.
static func _cut(planes: Array[Plane], normal: Vector3, depth: float) -> Plane:
	var farthest := -INF
	for point: Vector3 in Geometry3D.compute_convex_mesh_points(planes):
		farthest = maxf(farthest, point.dot(normal))
	return Plane(normal, farthest - depth)


static func _faces(planes: Array[Plane]) -> Array[PackedVector3Array]:
	var faces: Array[PackedVector3Array] = []
	for plane: Plane in planes:
		var spoke := plane.normal.cross(Vector3(0.3, 0.2, 0.9)).normalized() * UNCUT_REACH
		var face := PackedVector3Array()
		for corner: int in 4:
			face.append(plane.get_center() + spoke.rotated(plane.normal, -corner * PI * 0.5))
		for other: Plane in planes:
			if other != plane:
				face = Geometry3D.clip_polygon(face, other)
		if face.size() >= 3:
			faces.append(face)
	return faces
