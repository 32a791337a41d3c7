extends RefCounted
## Describes the plants whose crowns are made of clumps, and puts them together. Sizes are in metres.

const Bark := preload("bark.gd")
const Cards := preload("cards.gd")
const Crown := preload("crown.gd")
const Dice := preload("dice.gd")
const Leaves := preload("leaves.gd")
const Limb := preload("limb.gd")
const Needles := preload("needles.gd")
const Prop := preload("prop.gd")
const Skeleton := preload("skeleton.gd")
const Wood := preload("wood.gd")
const TRUNK_SIDES := 9
## A bough with a larger radius than this has five sides instead of three.
const STOUT_RADIUS := 0.09
const FAR_TINT := Color(0.98, 0.935, 0.96)
## This greys the foot of a pine, whose bark is red only where it is young.
const OLD_PINE_BARK := Color(0.68, 0.78, 0.86)


static func oak() -> Prop:
	var dice := Dice.new(52)
	var crown := Crown.new()
	crown.middle = Vector3(0.0, 7.4, 0.0)
	crown.half_size = Vector3(5.4, 5.2, 5.0)
	crown.floor_share = -0.65
	crown.cards_per_clump = 19
	crown.card_length = 1.8
	crown.place_clumps(dice, 42)
	var trunk := Limb.new()
	trunk.grow_as_trunk(dice, 9.0, Vector2(0.46, 0.07), 6, 0.22)
	var skeleton := Skeleton.new()
	skeleton.twig_radius = 0.06
	skeleton.ascent = 0.62
	skeleton.segment_length = 1.5
	skeleton.grow(dice, trunk, crown.clumps)
	var leaves := Leaves.new()
	leaves.leaf_length = 0.125
	leaves.lobes = 4
	leaves.shaded_color = Color(0.282, 0.356, 0.185)
	leaves.sunlit_color = Color(0.378, 0.455, 0.235)
	var materials: Array[ShaderMaterial] = [
		Bark.material("oak_bark", Color(0.5, 0.455, 0.385), Vector2i(14, 3), 0.55),
		Cards.material("oak_near", leaves.twig(512, crown.card_length), 0.04),
		Cards.material("oak_far", leaves.clump(256, crown.clump_radius * Crown.FAR_CARD_RADII), 0.0, FAR_TINT),
	]
	_set_wind(materials, 0.22, 14.0)
	var color_at := func(place: Vector3) -> Color: return Color.WHITE * lerpf(crown.light_at(place), 1.0, 0.5)
	var prop := _assemble(dice, crown, _tree_wood(skeleton, color_at, [0, 2, 5, 9], 3), materials)
	prop.collide_as_trunk(0.5, 5.0, Limb.ROOT_DEPTH)
	return prop


static func pine() -> Prop:
	var dice := Dice.new(63)
	var trunk := Limb.new()
	trunk.grow_as_trunk(dice, 14.6, Vector2(0.26, 0.05), 12, 0.12)
	var crown := Crown.new()
	crown.middle = trunk.place_at_height(11.2)
	crown.half_size = Vector3(3.3, 4.1, 3.0)
	crown.floor_share = -0.85
	crown.clump_radius = 1.0
	crown.flatness = 0.5
	crown.cards_per_clump = 27
	crown.card_length = 1.25
	crown.place_clumps(dice, 31)
	var skeleton := Skeleton.new()
	skeleton.lowest_fork = 7.0
	skeleton.ascent = 0.35
	skeleton.twig_radius = 0.045
	skeleton.segment_length = 0.9
	skeleton.grow(dice, trunk, crown.clumps)
	var materials: Array[ShaderMaterial] = [
		Bark.material("pine_bark", Color(0.66, 0.48, 0.36), Vector2i(10, 4), 0.62),
		Cards.material("pine_near", Needles.pine_twig(512, crown.card_length), 0.025),
		Cards.material("pine_far", Needles.pine_clump(256, crown.clump_radius * Crown.FAR_CARD_RADII), 0.0, FAR_TINT),
	]
	_set_wind(materials, 0.32, 16.0)
	var color_at := func(place: Vector3) -> Color:
		return OLD_PINE_BARK.lerp(Color.WHITE, smoothstep(1.0, 7.0, place.y)) * lerpf(crown.light_at(place), 1.0, 0.6)
	var prop := _assemble(dice, crown, _tree_wood(skeleton, color_at, [0, 2, 6, 9, 12, 15], 6), materials)
	prop.collide_as_trunk(0.3, 8.0, Limb.ROOT_DEPTH)
	return prop


static func bush() -> Prop:
	var dice := Dice.new(71)
	var crown := Crown.new()
	crown.middle = Vector3(0.0, 0.5, 0.0)
	crown.half_size = Vector3(0.72, 0.66, 0.66)
	crown.floor_share = -0.3
	crown.clump_radius = 0.36
	crown.cards_per_clump = 12
	crown.card_length = 0.65
	crown.place_clumps(dice, 11)
	var woods: Array[Wood] = [Wood.new(_stem_color), Wood.new(_stem_color)]
	for index: int in crown.clumps.size():
		var tip := crown.clumps[index]
		var stem := Limb.new()
		stem.joints = PackedVector3Array(
			[Vector3(tip.x * 0.05, -0.25, tip.z * 0.05), tip * Vector3(0.35, 0.5, 0.35), tip]
		)
		stem.radii = PackedFloat32Array([0.025, 0.016, 0.006])
		woods[0].add_limb(stem, 3)
		if index < 2:
			woods[1].add_limb(stem, 3, [0, 2])
	var leaves := Leaves.new()
	leaves.leaf_length = 0.052
	leaves.shaded_color = Color(0.273, 0.351, 0.193)
	leaves.sunlit_color = Color(0.37, 0.446, 0.244)
	var materials: Array[ShaderMaterial] = [
		Prop.material("bush_bark", {"albedo_color": Color(0.4, 0.35, 0.28)}),
		Cards.material("bush_near", leaves.twig(256, crown.card_length), 0.015),
		Cards.material("bush_far", leaves.clump(128, crown.clump_radius * Crown.FAR_CARD_RADII), 0.0),
	]
	_set_wind(materials, 0.06, 1.6)
	return _assemble(dice, crown, woods, materials)


static func _stem_color(place: Vector3) -> Color:
	return Color.WHITE * minf(0.7 + place.y * 0.3, 1.0)


static func _set_wind(materials: Array[ShaderMaterial], sway: float, height: float) -> void:
	for material: ShaderMaterial in materials:
		material.set_shader_parameter("sway", sway)
		material.set_shader_parameter("plant_height", height)


## Returns the wood of both levels. The far one keeps some of the trunk's joints, and the stoutest few boughs.
static func _tree_wood(skeleton: Skeleton, color_at: Callable, far_joints: Array[int], far_boughs: int) -> Array[Wood]:
	var near := Wood.new(color_at)
	var far := Wood.new(color_at)
	near.add_limb(skeleton.limbs[0], TRUNK_SIDES)
	far.add_limb(skeleton.limbs[0], 5, far_joints)
	var boughs := skeleton.limbs.slice(1)
	boughs.sort_custom(func(one: Limb, other: Limb) -> bool: return one.radii[0] > other.radii[0])
	for rank: int in boughs.size():
		var bough: Limb = boughs[rank]
		near.add_limb(bough, 5 if bough.radii[0] > STOUT_RADIUS else 3)
		if rank < far_boughs:
			far.add_limb(bough, 3, [0, bough.joints.size() / 2, bough.joints.size() - 1])
	return [near, far]


## The materials are those of the bark, the near foliage and the far foliage.
static func _assemble(dice: Dice, crown: Crown, woods: Array[Wood], materials: Array[ShaderMaterial]) -> Prop:
	var prop := Prop.new()
	var cards: Array[Cards] = [crown.near_cards(dice), crown.far_cards(dice)]
	for level: int in cards.size():
		var mesh := ArrayMesh.new()
		woods[level].add_to(mesh, materials[0])
		cards[level].add_to(mesh, materials[level + 1])
		prop.meshes.append(mesh)
	return prop
