extends RefCounted
## The boxes and cylinders that the demo's props are made of.


static func paint(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.roughness = 0.85
	return material


static func add(parent: Node3D, mesh: PrimitiveMesh, at: Vector3, color: Color) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	mesh.material = paint(color)
	node.mesh = mesh
	node.position = at
	parent.add_child(node)
	return node


static func box(parent: Node3D, size: Vector3, at: Vector3, color: Color) -> void:
	var mesh := BoxMesh.new()
	mesh.size = size
	add(parent, mesh, at, color)


## Upright, until `turn` lays it down by a quarter turn about that axis.
static func cylinder(parent: Node3D, size: Vector2, at: Vector3, color: Color, turn: Vector3 = Vector3.ZERO) -> void:
	var mesh := CylinderMesh.new()
	mesh.top_radius = size.x
	mesh.bottom_radius = size.x
	mesh.height = size.y
	mesh.radial_segments = 16
	add(parent, mesh, at, color).rotation = turn * PI / 2
