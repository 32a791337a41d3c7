extends RefCounted
## A trunk, a bough or a twig: a line of joints with a radius at each. Sizes are in metres.

const Dice := preload("dice.gd")
## A trunk goes this far into the ground, so that it can stand on a slope.
const ROOT_DEPTH := 0.5
## The heights of a trunk's lowest joints, and how much wider than the trunk each of them is.
const FOOT: Array[Vector2] = [Vector2(-ROOT_DEPTH, 1.9), Vector2(0.0, 1.5), Vector2(0.35, 1.15), Vector2(1.1, 1.0)]

var joints := PackedVector3Array()
var radii := PackedFloat32Array()


## Makes this a trunk that tapers from `ends.x` to `ends.y`, and strays by about `crookedness` at each joint.
func grow_as_trunk(dice: Dice, height: float, ends: Vector2, segments: int, crookedness: float) -> void:
	for ring: Vector2 in FOOT:
		joints.append(Vector3.UP * ring.x)
		radii.append(ends.x * ring.y)
	var drift := Vector3.ZERO
	for segment: int in segments:
		var along := (segment + 1.0) / segments
		drift = drift * 0.4 + Vector3(dice.spread(crookedness), 0.0, dice.spread(crookedness))
		joints.append(joints[-1] + drift + Vector3.UP * (height - FOOT[-1].x) / segments)
		radii.append(lerpf(ends.x, ends.y, pow(along, 1.25)))


## Returns the place on the limb at a share of its joints, from 0 at the root to 1 at the tip.
func place_at(along: float) -> Vector3:
	var scaled := along * (joints.size() - 1)
	var joint := mini(int(scaled), joints.size() - 2)
	return joints[joint].lerp(joints[joint + 1], scaled - joint)


## Returns the middle of a trunk at a height.
func place_at_height(height: float) -> Vector3:
	var joint := 1
	while joint < joints.size() - 1 and joints[joint].y < height:
		joint += 1
	return joints[joint - 1].lerp(joints[joint], inverse_lerp(joints[joint - 1].y, joints[joint].y, height))


func length() -> float:
	return joints[0].distance_to(joints[-1])
