extends SceneTree
## Exports a scene's terrain from the command line. The exit code is 0 only if it was written.

const USAGE := """Usage: godot --headless --script res://addons/belvedere/export.gd -- SCENE FOLDER
         [--terrain=NAME] [--raw-heights] [--cell-size=METRES] [--elevation-step=METRES]"""


func _initialize() -> void:
	var problem := await _export(OS.get_cmdline_user_args())
	if problem:
		printerr(problem)
	quit(1 if problem else 0)


func _export(arguments: Array) -> String:
	var paths := arguments.filter(func(argument: String) -> bool: return not argument.begins_with("--"))
	var options := {}
	for flag: String in arguments.filter(func(argument: String) -> bool: return argument.begins_with("--")):
		var parts := flag.trim_prefix("--").split("=", true, 1)
		var key := parts[0].replace("-", "_")
		options[key] = parts[1] if parts.size() > 1 else true
		if key != "terrain" and parts.size() > 1 and parts[1].is_valid_float():
			options[key] = parts[1].to_float()
	if paths.size() != 2:
		return USAGE
	if not ClassDB.class_exists("TerrainGenerator"):
		return "Belvedere is not loaded. Run `godot --headless --import` in the project first."
	var scene := load(paths[0]) as PackedScene if ResourceLoader.exists(paths[0]) else null
	if scene == null:
		return "%s is not a scene that can be loaded. Give its path in the project." % paths[0]
	root.add_child(scene.instantiate())
	await process_frame
	var terrains := root.find_children(str(options.get("terrain", "*")), "TerrainGenerator", true, false)
	options.erase("terrain")
	if terrains.size() != 1:
		return "%d terrains match in %s. Name one with --terrain=NAME." % [terrains.size(), paths[0]]
	return "" if terrains[0].export_terrain(paths[1], options) == OK else "Nothing was exported."
