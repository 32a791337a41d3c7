@tool
extends RefCounted
## A sun and a sky that suit a landscape some kilometres across.

const SKY := preload("../../shaders/sky.gdshader")
const HAZE := Color(0.7, 0.79, 0.89)


static func sun() -> DirectionalLight3D:
	var light := DirectionalLight3D.new()
	light.name = "Sun"
	# Only its gizmo is anywhere, and this keeps that out of the way.
	light.position.y = 800.0
	light.rotation_degrees = Vector3(-36, -50, 0)
	light.light_color = Color(1.0, 0.93, 0.8)
	light.light_energy = 1.0 if _is_compatibility() else 1.45
	light.shadow_enabled = true
	light.directional_shadow_max_distance = 900.0
	light.directional_shadow_split_1 = 0.04
	light.directional_shadow_split_2 = 0.13
	light.directional_shadow_split_3 = 0.4
	return light


static func sky() -> WorldEnvironment:
	var air := ShaderMaterial.new()
	air.shader = SKY
	var environment := Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = air
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.56, 0.67, 0.85)
	environment.ambient_light_energy = 0.5
	environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	environment.tonemap_white = 1.6
	environment.adjustment_enabled = true
	environment.adjustment_contrast = 1.06
	environment.adjustment_saturation = 1.04
	environment.fog_enabled = true
	environment.fog_light_color = HAZE
	environment.fog_density = 0.00009
	environment.fog_sky_affect = 0.0
	var node := WorldEnvironment.new()
	node.name = "Sky"
	node.environment = environment
	return node


## Returns those of the two that a scene lacks.
static func missing_from(root: Node) -> Array[Node]:
	var makers: Dictionary[String, Callable] = {"DirectionalLight3D": sun, "WorldEnvironment": sky}
	var missing: Array[Node] = []
	for type: String in makers:
		if not has(root, type):
			missing.append(makers[type].call())
	return missing


static func has(root: Node, type: String) -> bool:
	return root.is_class(type) or not root.find_children("*", type, true, false).is_empty()


## That renderer adds a light that casts shadows in sRGB, which makes it far brighter.
static func _is_compatibility() -> bool:
	return RenderingServer.get_current_rendering_method() == "gl_compatibility"
