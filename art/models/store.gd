extends RefCounted
## Saves a model as a scene, with each mesh, material and texture in a file of its own.

const PropStore := preload("../props/store.gd")
const FOLDER := "res://addons/belvedere/demo/models"
const PARTS := FOLDER + "/parts"


## Returns how many files could not be saved.
static func save_materials(materials: Array[StandardMaterial3D]) -> int:
	DirAccess.make_dir_recursive_absolute(PARTS)
	var failures := 0
	for material: StandardMaterial3D in materials:
		for texture: Texture2D in [material.albedo_texture, material.normal_texture]:
			if texture != null and texture.resource_path.is_empty():
				failures += _save_part(texture, texture.resource_name + ".res")
		failures += _save_part(material, material.resource_name + ".tres")
	return failures


## Returns how many files could not be saved. The scene has a body only if `collider` has a volume.
static func save(mesh: ArrayMesh, collider: AABB, name: String) -> int:
	var failures := _save_part(mesh, name + ".res")
	var root := Node3D.new()
	root.name = name.to_pascal_case()
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	PropStore.adopt(root, instance, "Mesh")
	if collider.has_volume():
		var body := StaticBody3D.new()
		PropStore.adopt(root, body, "Body")
		var box := BoxShape3D.new()
		box.size = collider.size
		var shape := CollisionShape3D.new()
		shape.shape = box
		shape.position = collider.get_center()
		PropStore.adopt(body, shape, "Shape")
	failures += PropStore.save_scene(root, FOLDER.path_join(name + ".tscn"))
	root.free()
	return failures


static func _save_part(resource: Resource, file: String) -> int:
	resource.take_over_path(PARTS.path_join(file))
	return int(ResourceSaver.save(resource, resource.resource_path, ResourceSaver.FLAG_COMPRESS) != OK)
