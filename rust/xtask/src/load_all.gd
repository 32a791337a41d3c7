extends SceneTree
## Compiles every script and shader in the project, so that their errors reach the log.


func _initialize() -> void:
	print("%d scripts and shaders checked" % _load_folder("res://"))
	quit()


func _load_folder(folder: String) -> int:
	var count := 0
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "gdshader"]:
			var loaded := load(folder.path_join(file))
			if loaded is Shader:
				loaded.get_shader_uniform_list()
			count += 1
	for child: String in DirAccess.get_directories_at(folder):
		count += _load_folder(folder.path_join(child))
	return count
