extends SceneTree
## Makes the shipped ground textures. Names after `--` choose which to make; without any it makes them all.

const Bake := preload("ground/bake.gd")
const Canvas := preload("ground/canvas.gd")
const Drifts := preload("ground/drifts.gd")
const ForestFloor := preload("ground/forest_floor.gd")
const Grasses := preload("ground/grasses.gd")
const LooseStone := preload("ground/loose_stone.gd")
const Mud := preload("ground/mud.gd")
const Rock := preload("ground/rock.gd")
const FOLDER := "res://addons/belvedere/surfaces/textures"


func _initialize() -> void:
	var painters: Dictionary[String, Callable] = {
		"grass": Grasses.green,
		"dry_grass": Grasses.dry,
		"forest_floor": ForestFloor.paint,
		"rock": Rock.paint,
		"scree": LooseStone.scree,
		"snow": Drifts.snow,
		"sand": Drifts.sand,
		"mud": Mud.paint,
		"gravel": LooseStone.gravel,
	}
	var names := OS.get_cmdline_user_args()
	if names.is_empty():
		names = PackedStringArray(painters.keys())
	var failures := 0
	for name: String in names:
		if not painters.has(name):
			printerr("There is no ground called %s. Choose from %s." % [name, ", ".join(painters.keys())])
			failures += 1
			continue
		var canvas: Canvas = painters[name].call()
		failures += _save(Bake.albedo_texture(canvas), "%s.res" % name)
		failures += _save(Bake.normal_texture(canvas), "%s_normal.res" % name)
		failures += _save(Bake.height_texture(canvas), "%s_height.res" % name)
	quit(failures)


## Returns 1 if it could not be saved.
func _save(resource: Resource, file: String) -> int:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	return int(ResourceSaver.save(resource, FOLDER.path_join(file)) != OK)
