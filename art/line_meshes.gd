extends RefCounted
## The things that stand beside the shipped lines. Each is one surface, coloured by its vertices.
##
## +X points away from the line, and Z along it.

const WOOD := Color(0.33, 0.26, 0.2)
const IRON := Color(0.2, 0.2, 0.21)
const ZINC := Color(0.52, 0.54, 0.55)
const WHITE := Color(0.85, 0.85, 0.82)
const RED := Color(0.62, 0.12, 0.1)
const AMBER := Color(0.9, 0.55, 0.1)
const RAIL_HEIGHT := 0.46
const HALF_GAUGE := 0.7525

var _tool := SurfaceTool.new()


func _init() -> void:
	_tool.begin(Mesh.PRIMITIVE_TRIANGLES)


static func all() -> Dictionary[String, ArrayMesh]:
	var meshes: Dictionary[String, ArrayMesh] = {}
	for name: String in ["telegraph_pole", "buffer_stop", "marker_post", "street_lamp", "waymark"]:
		var maker := new()
		maker.call("_" + name)
		maker._tool.index()
		meshes[name] = maker._tool.commit()
		var material := StandardMaterial3D.new()
		material.vertex_color_use_as_albedo = true
		material.roughness = 0.8
		meshes[name].surface_set_material(0, material)
	return meshes


func _telegraph_pole() -> void:
	_pole(Vector3(0, -1, 0), Vector3(0, 7, 0), Vector2(0.14, 0.09), 6, WOOD)
	for height: float in [6.0, 6.6]:
		_beam(Vector3(-0.7, height, 0.1), Vector3(0.7, height, 0.1), Vector2(0.09, 0.09), WOOD)
		for x: float in [-0.6, 0.6]:
			_pole(Vector3(x, height, 0.1), Vector3(x, height + 0.22, 0.1), Vector2(0.05, 0.03), 3, WHITE)


func _buffer_stop() -> void:
	for x: float in [-HALF_GAUGE, HALF_GAUGE]:
		_beam(Vector3(x, RAIL_HEIGHT - 0.1, 0), Vector3(x, 1.65, 0), Vector2(0.12, 0.12), IRON)
		_beam(Vector3(x, 1.55, -0.05), Vector3(x, RAIL_HEIGHT - 0.05, -1.6), Vector2(0.1, 0.1), IRON)
		_pole(Vector3(x * 1.15, 1.45, 0.2), Vector3(x * 1.15, 1.45, 0.5), Vector2(0.08, 0.2), 8, IRON)
	var stripes := [-1.25, -0.45, 0.45, 1.25]
	for stripe: int in 3:
		var color := WHITE if stripe == 1 else RED
		_beam(Vector3(stripes[stripe], 1.45, 0.15), Vector3(stripes[stripe + 1], 1.45, 0.15), Vector2(0.2, 0.36), color)


func _marker_post() -> void:
	var heights := [-0.4, 0.7, 0.88, 1.05]
	for band: int in 3:
		var color := IRON if band == 1 else WHITE
		_pole(Vector3.UP * heights[band], Vector3.UP * heights[band + 1], Vector2(0.07, 0.07), 3, color)


func _street_lamp() -> void:
	_pole(Vector3(0, -0.3, 0), Vector3(0, 6.2, 0), Vector2(0.1, 0.06), 6, ZINC)
	_pole(Vector3(0, 6.15, 0), Vector3(-1.3, 6.75, 0), Vector2(0.05, 0.04), 4, ZINC)
	_beam(Vector3(-1.2, 6.75, 0), Vector3(-2.0, 6.8, 0), Vector2(0.3, 0.13), WHITE)


func _waymark() -> void:
	_beam(Vector3(0, -0.5, 0), Vector3(0, 1.35, 0), Vector2(0.12, 0.12), WOOD)
	_beam(Vector3(0, 1.05, 0), Vector3(0, 1.2, 0), Vector2(0.13, 0.13), AMBER)


func _beam(from: Vector3, to: Vector3, size: Vector2, color: Color) -> void:
	var box := BoxMesh.new()
	box.size = Vector3(size.y, from.distance_to(to), size.x)
	_add(box, from, to, color)


## `radii` are those at its two ends.
func _pole(from: Vector3, to: Vector3, radii: Vector2, sides: int, color: Color) -> void:
	var cylinder := CylinderMesh.new()
	cylinder.bottom_radius = radii.x
	cylinder.top_radius = radii.y
	cylinder.height = from.distance_to(to)
	cylinder.radial_segments = maxi(sides, 4)
	cylinder.rings = 0
	cylinder.cap_bottom = false
	_add(cylinder, from, to, color)


## Adds a shape with its Y laid from one point to another.
func _add(shape: PrimitiveMesh, from: Vector3, to: Vector3, color: Color) -> void:
	var place := Transform3D(Basis(Quaternion(Vector3.UP, from.direction_to(to))), from.lerp(to, 0.5))
	var arrays := shape.get_mesh_arrays()
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		_tool.set_color(color.srgb_to_linear())
		_tool.set_normal(place.basis * arrays[Mesh.ARRAY_NORMAL][index])
		_tool.add_vertex(place * arrays[Mesh.ARRAY_VERTEX][index])
