extends RefCounted
## Builds patches of grass and of flowers from cards that stand in a ring and lean out of it. Sizes are in metres.

const Dice := preload("dice.gd")
const Herbs := preload("herbs.gd")
const Prop := preload("prop.gd")
const CARDS := 8
const HEIGHT := 0.45
## The cards go this far into the ground.
const DEPTH := 0.03
const FOOT_LIGHT := 0.92
const CORNER_UVS: Array[Vector2] = [Vector2(0, 1), Vector2(0, 0.01), Vector2(1, 0.01), Vector2(1, 1)]
const UNIFORMS := {
	"roughness": 1.0,
	"sway": 0.09,
	"plant_height": HEIGHT,
	"flutter": 0.012,
	"ground_normal": 0.9,
	"shrinks": true,
	"color_variation": 0.15,
}


static func grass() -> Prop:
	var sheet := Herbs.grass()
	var uniforms := UNIFORMS.merged({"albedo_texture": sheet.texture("grass_albedo")})
	uniforms["mean_color"] = sheet.mean_color
	uniforms["ground_color"] = Vector2(1.0, 0.8)
	return _patch(Dice.new(81), Prop.material("grass", uniforms))


static func flowers() -> Prop:
	var uniforms := UNIFORMS.merged({"albedo_texture": Herbs.flowers().texture("flowers_albedo")})
	return _patch(Dice.new(83), Prop.material("flowers", uniforms))


static func _patch(dice: Dice, material: ShaderMaterial) -> Prop:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for card: int in CARDS:
		var outward := Vector3.RIGHT.rotated(Vector3.UP, card * Dice.GOLDEN_ANGLE)
		var out := sqrt((card + 0.3) / CARDS)
		var foot := outward * out * 0.28 + Vector3.DOWN * DEPTH
		var sideways := outward.rotated(Vector3.UP, PI * (card % 2 + 0.5) + dice.spread(0.7)) * Herbs.SIDE
		var rise := (Vector3.UP + outward * dice.randf_range(0.15, 0.4)) * Herbs.SIDE * lerpf(1.05, 0.8, out * out)
		for uv: Vector2 in CORNER_UVS:
			var up := 1.0 - uv.y
			tool.set_color(Color(Color.WHITE * lerpf(FOOT_LIGHT, 1.0, up), up))
			tool.set_normal((outward + Vector3.UP).normalized())
			tool.set_uv(Vector2(uv.x, minf(uv.y, 0.99)))
			tool.add_vertex(foot + sideways * (uv.x - 0.5) + rise * up)
		for corner: int in [0, 1, 2, 0, 2, 3]:
			tool.add_index(card * 4 + corner)
	tool.set_material(material)
	var prop := Prop.new()
	prop.meshes.append(tool.commit())
	return prop
