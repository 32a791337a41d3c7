extends RefCounted
## Grows a spruce: one straight stem with boughs that droop more the lower they are. Sizes are in metres.

const Bark := preload("bark.gd")
const Cards := preload("cards.gd")
const Dice := preload("dice.gd")
const Limb := preload("limb.gd")
const Needles := preload("needles.gd")
const Prop := preload("prop.gd")
const Wood := preload("wood.gd")
const HEIGHT := 18.0
const TRUNK_RADIUS := 0.27
const LOWEST_BOUGH := 2.7
const LONGEST_BOUGH := 3.7
const BOUGHS := 138
## Each segment of a bough rises this many radians more steeply than the bough does.
const BOUGH_SAGS: Array[float] = [0.05, -0.2, -0.08, 0.25]
const BOUGH_RADII: Array[float] = [0.045, 0.03, 0.018, 0.006, 0.004]
## Only this many of the lowest boughs have wood, since needles hide the others.
const WOODEN_BOUGHS := 30
## There is a pair of side sprays for each stretch of a bough that is this long.
const SPRAY_SPACING := 0.87
const FAR_TINT := Color(0.925, 0.94, 0.925)
const SWAY := 0.3


static func make() -> Prop:
	var dice := Dice.new(41)
	var trunk := Limb.new()
	trunk.grow_as_trunk(dice, HEIGHT - 0.5, Vector2(TRUNK_RADIUS, 0.015), 7, 0.07)
	var near_wood := Wood.new(_bark_color)
	var far_wood := Wood.new(_bark_color)
	near_wood.add_limb(trunk, 9)
	far_wood.add_limb(trunk, 5, [0, 2, 6, 10])
	var near_cards := Cards.new()
	var far_cards := Cards.new()
	for number: int in BOUGHS:
		var bough := _bough(dice, trunk, number)
		var color_at := _needle_color.bind(bough, dice.varied(Color(0.95, 0.95, 0.95), 0.1))
		if number < WOODEN_BOUGHS:
			near_wood.add_limb(bough, 3, [0, 1, 3])
		for corners: PackedVector3Array in _sprays(dice, bough):
			near_cards.add_card(corners, _normal, color_at)
		far_cards.add_card(_whole_bough(dice, bough), _normal, color_at)
	for face: Vector3 in [Vector3.RIGHT, Vector3.BACK]:
		var top := trunk.joints[-1]
		var leader := Cards.kite(top + Vector3.DOWN, top + Vector3.UP * 0.5, face, 0.6, 0.0)
		for cards: Cards in [near_cards, far_cards]:
			cards.add_card(leader, _normal, func(_place: Vector3) -> Color: return Color.WHITE)
	var bark := Bark.material("spruce_bark", Color(0.45, 0.39, 0.34), Vector2i(18, 10), 0.66)
	var near := Cards.material("spruce_near", Needles.spruce_spray(512, 1.6, 0.19, 1.0), 0.025)
	var far := Cards.material("spruce_far", Needles.spruce_spray(256, 3.0, 0.23, 2.3), 0.0, FAR_TINT)
	for material: ShaderMaterial in [bark, near, far]:
		material.set_shader_parameter("sway", SWAY)
		material.set_shader_parameter("plant_height", HEIGHT)
	var prop := Prop.new()
	prop.meshes = [ArrayMesh.new(), ArrayMesh.new()]
	near_wood.add_to(prop.meshes[0], bark)
	near_cards.add_to(prop.meshes[0], near)
	far_wood.add_to(prop.meshes[1], bark)
	far_cards.add_to(prop.meshes[1], far)
	prop.collide_as_trunk(TRUNK_RADIUS * 1.1, HEIGHT * 0.6, Limb.ROOT_DEPTH)
	return prop


## A bough sags along its length and lifts again at the tip.
static func _bough(dice: Dice, trunk: Limb, number: int) -> Limb:
	var up := pow((number + 0.5) / BOUGHS, 0.88)
	var bearing := number * Dice.GOLDEN_ANGLE + dice.spread(0.45)
	var outward := Vector3.RIGHT.rotated(Vector3.UP, bearing)
	var vigour := dice.randf_range(0.72, 1.1) + 0.1 * sin(up * 19.0 + bearing)
	var length := lerpf(LONGEST_BOUGH, 0.55, pow(up, 1.3)) * vigour * minf(0.8 + up * 2.0, 1.0)
	var pitch := lerpf(-0.42, 0.45, pow(up, 2.2)) + dice.spread(0.12)
	var bough := Limb.new()
	bough.joints.append(trunk.place_at_height(lerpf(LOWEST_BOUGH, HEIGHT - 0.9, up)))
	bough.radii = PackedFloat32Array(BOUGH_RADII)
	for sag: float in BOUGH_SAGS:
		var heading := outward * cos(pitch + sag) + Vector3.UP * sin(pitch + sag)
		bough.joints.append(bough.joints[-1] + heading * length / BOUGH_SAGS.size())
	return bough


## Returns a spray for the tip, pairs that fan out to the sides, and one that hangs beneath.
static func _sprays(dice: Dice, bough: Limb) -> Array[PackedVector3Array]:
	var length := bough.length()
	var heading := bough.joints[0].direction_to(bough.joints[-1])
	var sideways := heading.cross(Vector3.UP).normalized()
	var size := minf(0.62 + length * 0.34, length)
	var start := bough.place_at(1.0 - size / length)
	var sprays: Array[PackedVector3Array] = [Cards.kite(start, bough.joints[-1], Vector3.UP, size * 0.85, 0.6)]
	var pairs := roundi(length / SPRAY_SPACING)
	for pair: int in pairs:
		for side: float in [-1.0, 1.0]:
			var root := bough.place_at((pair + dice.randf_range(0.2, 0.8)) / pairs * 0.62)
			var aim := heading + sideways * side * dice.randf_range(0.35, 0.8) + Vector3.DOWN * dice.randf() * 0.55
			var face := Vector3.UP + sideways * side * dice.randf_range(0.2, 1.4)
			sprays.append(Cards.kite(root, root + aim.normalized() * size, face, size * 0.85, 0.45))
	var hook := bough.place_at(dice.randf_range(0.2, 0.45))
	var fall := (heading + Vector3.DOWN * 0.6).normalized() * size
	sprays.append(Cards.kite(hook, hook + fall, sideways + dice.direction() * 0.5, size * 0.85, 0.2))
	return sprays


static func _whole_bough(dice: Dice, bough: Limb) -> PackedVector3Array:
	var face := Vector3.UP + dice.direction() * 0.4
	var tip := bough.joints[0].lerp(bough.joints[-1], 1.12)
	return Cards.kite(bough.joints[0], tip, face, 0.95 + bough.length() * 0.72, 0.85)


static func _normal(place: Vector3) -> Vector3:
	return (Vector3(place.x, 0.0, place.z).limit_length(1.0) + Vector3.UP * 0.7).normalized()


static func _needle_color(place: Vector3, bough: Limb, tint: Color) -> Color:
	var out := (place - bough.joints[0]).slide(Vector3.UP).length() / bough.length()
	var innermost := lerpf(0.62, 0.85, place.y / HEIGHT)
	return tint * lerpf(innermost, 1.05, minf(out, 1.0))


static func _bark_color(place: Vector3) -> Color:
	return Color.WHITE * lerpf(1.0, 0.72, smoothstep(0.5, LOWEST_BOUGH * 1.5, place.y))
