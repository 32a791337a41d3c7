extends SceneTree
## Makes the textures and the meshes of the shipped styles. `cargo xtask art` runs it.

const LineMeshes := preload("line_meshes.gd")
const LineTextures := preload("line_textures.gd")
const Picture := preload("picture.gd")
const FOLDER := "res://addons/belvedere/styles"


func _initialize() -> void:
	var failures := 0
	var pictures := LineTextures.all()
	for name: String in pictures:
		failures += _save(pictures[name].albedo_texture(), "textures/%s.res" % name)
		failures += _save(pictures[name].normal_texture(), "textures/%s_normal.res" % name)
	var meshes := LineMeshes.all()
	for name: String in meshes:
		failures += _save(meshes[name], "meshes/%s.res" % name)
	quit(failures)


## Returns 1 if it could not be saved.
func _save(resource: Resource, file: String) -> int:
	var path := FOLDER.path_join(file)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	return int(ResourceSaver.save(resource, path) != OK)
