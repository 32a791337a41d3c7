extends RefCounted
## Grows boughs from a trunk to the clumps of a crown, each from whichever limb offers the best way there.

const Dice := preload("dice.gd")
const Limb := preload("limb.gd")
## A limb's radius grows with this power of how many clumps it bears, after the pipe model (Shinozaki 1964).
const PIPE_EXPONENT := 0.55

## The first is the trunk. Sizes are in metres.
var limbs: Array[Limb] = []
## No bough leaves the trunk below this height.
var lowest_fork := 3.0
var segment_length := 1.3
## The radius of a limb that bears one clump.
var twig_radius := 0.04
## From 0 to 1. The higher it is, the lower boughs start and the more steeply they rise.
var ascent := 0.5
## For each joint of each limb, how far it is from the ground along the wood, and how many clumps it bears.
var _distances: Array[PackedFloat32Array] = []
var _loads: Array[PackedFloat32Array] = []
## For each limb, the limb and the joint that it springs from.
var _forks: Array[Vector2i] = []


## The farthest clumps come first, so that they make the main boughs.
func grow(dice: Dice, trunk: Limb, clumps: PackedVector3Array) -> void:
	_add(trunk, Vector2i(-1, 0), 0.0)
	var hub := trunk.place_at_height(lowest_fork)
	var targets := Array(clumps)
	targets.sort_custom(
		func(one: Vector3, other: Vector3) -> bool: return hub.distance_to(one) > hub.distance_to(other)
	)
	for target: Vector3 in targets:
		var fork := _best_fork(target)
		_add(_bough(dice, limbs[fork.x].joints[fork.y], target), fork, _distances[fork.x][fork.y])
		while fork.x >= 0:
			for joint: int in fork.y + 1:
				_loads[fork.x][joint] += 1.0
			fork = _forks[fork.x]
	for index: int in range(1, limbs.size()):
		var thickest := limbs[_forks[index].x].radii[_forks[index].y] * 0.85
		var count := limbs[index].joints.size()
		for joint: int in count:
			var radius := (
				twig_radius * pow(_loads[index][joint], PIPE_EXPONENT) * lerpf(1.25, 0.6, joint / (count - 1.0))
			)
			limbs[index].radii.append(minf(radius, thickest))


func _add(limb: Limb, fork: Vector2i, start: float) -> void:
	var distances := PackedFloat32Array([start])
	var loads := PackedFloat32Array([1.0])
	for joint: int in range(1, limb.joints.size()):
		distances.append(distances[-1] + limb.joints[joint - 1].distance_to(limb.joints[joint]))
		loads.append(1.0)
	limbs.append(limb)
	_forks.append(fork)
	_distances.append(distances)
	_loads.append(loads)


func _best_fork(target: Vector3) -> Vector2i:
	var best := Vector2i.ZERO
	var lowest_cost := INF
	for index: int in limbs.size():
		for joint: int in limbs[index].joints.size():
			var place := limbs[index].joints[joint]
			var cost := place.distance_to(target) + _distances[index][joint] * ascent
			if place.y >= lowest_fork and cost < lowest_cost:
				lowest_cost = cost
				best = Vector2i(index, joint)
	return best


## A bough sets out sideways, turns up towards its end, and has a kink at every joint.
func _bough(dice: Dice, root: Vector3, target: Vector3) -> Limb:
	var bough := Limb.new()
	var length := root.distance_to(target)
	var segments := maxi(roundi(length / segment_length), 2)
	var bow := (target - root).slide(Vector3.UP) * 0.12 + Vector3.DOWN * length * 0.04
	for joint: int in segments + 1:
		var along := float(joint) / segments
		var kink := dice.direction() * length / segments * 0.2 if joint % segments > 0 else Vector3.ZERO
		bough.joints.append(root.lerp(target, along) + bow * sin(along * PI) + kink)
	return bough
