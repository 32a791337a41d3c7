extends RefCounted
## Builds the surface that holds a plant's trunk and boughs. Sizes are in metres.

const Limb := preload("limb.gd")
## The bark texture covers about this much each way.
const BARK_TILE := 0.9
## At the ground, the ridges above the roots stand out by this share of the radius.
const BUTTRESS := 0.16

var _tool := SurfaceTool.new()
var _vertex_count := 0
var _color_at: Callable


## `color_at` takes a place and returns the vertex colour there.
func _init(color_at: Callable) -> void:
	_color_at = color_at
	_tool.begin(Mesh.PRIMITIVE_TRIANGLES)


## Wraps a tube around the joints of a limb that `kept` lists, or around all of them.
func add_limb(limb: Limb, sides: int, kept: Array[int] = []) -> void:
	var joints: Array = range(limb.joints.size()) if kept.is_empty() else kept
	var repeats := maxf(roundf(TAU * limb.radii[limb.radii.size() / 3] / BARK_TILE), 1.0)
	var across := Vector3(0.8, 0.1, 0.6)
	var travelled := 0.0
	for ring: int in joints.size():
		var middle := limb.joints[joints[ring]]
		var before := limb.joints[joints[maxi(ring - 1, 0)]]
		var heading := before.direction_to(limb.joints[joints[mini(ring + 1, joints.size() - 1)]])
		across = across.slide(heading).normalized()
		travelled += before.distance_to(middle)
		var buttress := BUTTRESS * clampf(1.0 - middle.y, 0.0, 1.0) if sides > 6 else 0.0
		for side: int in sides + 1:
			var outward := across.rotated(heading, TAU * side / sides)
			var radius := limb.radii[joints[ring]] * (1.0 + buttress * cos(side % sides * 2.6))
			var place := middle + outward * radius
			var color: Color = _color_at.call(place)
			_tool.set_color(Color(color, 0.0))
			_tool.set_normal(outward)
			_tool.set_uv(Vector2(repeats * side / sides, -travelled / BARK_TILE))
			_tool.add_vertex(place)
			if ring > 0 and side > 0:
				for back: int in [0, sides + 1, 1, 1, sides + 1, sides + 2]:
					_tool.add_index(_vertex_count - back)
			_vertex_count += 1


func add_to(mesh: ArrayMesh, material: Material) -> void:
	_tool.generate_tangents()
	_tool.set_material(material)
	_tool.commit(mesh)
