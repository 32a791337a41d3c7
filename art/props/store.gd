extends RefCounted
## Saves a prop as a scene, with each mesh, material and texture in a file of its own.

const Prop := preload("prop.gd")
const FOLDER := "res://addons/belvedere/props"
const PARTS := FOLDER + "/parts"
const TEXTURE_UNIFORMS: Array[String] = ["albedo_texture", "normal_texture"]


## Returns how many files could not be saved.
static func save(prop: Prop, name: String) -> int:
	DirAccess.make_dir_recursive_absolute(PARTS)
	var failures := 0
	var root := Node3D.new()
	root.name = name.to_pascal_case()
	for level: int in prop.meshes.size():
		var mesh := prop.meshes[level]
		for surface: int in mesh.get_surface_count():
			failures += _save_material(mesh.surface_get_material(surface))
		failures += _save_part(mesh, "%s_lod%d.res" % [name, level])
		var instance := MeshInstance3D.new()
		instance.mesh = mesh
		adopt(root, instance, "LOD%d" % level if prop.meshes.size() > 1 else "Mesh")
	if prop.shape != null:
		var body := StaticBody3D.new()
		adopt(root, body, "Body")
		var collider := CollisionShape3D.new()
		collider.shape = prop.shape
		collider.position = prop.shape_place
		adopt(body, collider, "Shape")
	failures += save_scene(root, FOLDER.path_join(name + ".tscn"))
	root.free()
	return failures


static func adopt(parent: Node, child: Node, name: String) -> void:
	child.name = name
	parent.add_child(child)
	child.owner = parent if parent.owner == null else parent.owner


static func _save_material(material: ShaderMaterial) -> int:
	var failures := 0
	for uniform: String in TEXTURE_UNIFORMS:
		var texture: Texture2D = material.get_shader_parameter(uniform)
		if texture != null:
			failures += _save_part(texture, texture.resource_name + ".res")
	failures += _save_part(material, material.resource_name + ".tres")
	# Without a renderer, every uniform that keeps its default is written as null.
	return failures + _erase(material.resource_path, "shader_parameter/\\w+ = null\\n")


## A resource that already has a file is left alone.
static func _save_part(resource: Resource, file: String) -> int:
	if not resource.resource_path.is_empty():
		return 0
	resource.take_over_path(PARTS.path_join(file))
	return int(ResourceSaver.save(resource, resource.resource_path, ResourceSaver.FLAG_COMPRESS) != OK)


## The engine gives every node a random number, which is taken out so that each run writes the same file.
static func save_scene(root: Node, path: String) -> int:
	var scene := PackedScene.new()
	if scene.pack(root) != OK or ResourceSaver.save(scene, path) != OK:
		return 1
	return _erase(path, " unique_id=\\d+")


## Takes whatever matches a regular expression out of a text file. Returns 1 if that fails.
static func _erase(path: String, pattern: String) -> int:
	var text := RegEx.create_from_string(pattern).sub(FileAccess.get_file_as_string(path), "", true)
	var file := FileAccess.open(path, FileAccess.WRITE)
	return int(file == null or not file.store_string(text))
