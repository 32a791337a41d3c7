extends SceneTree
## Makes the shipped props. Names after `--` choose which to make; without any it makes them all.

const Prop := preload("props/prop.gd")
const Rocks := preload("props/rocks.gd")
const Species := preload("props/species.gd")
const Spruce := preload("props/spruce.gd")
const Store := preload("props/store.gd")
const Tufts := preload("props/tufts.gd")


func _initialize() -> void:
	var makers: Dictionary[String, Callable] = {
		"spruce": Spruce.make,
		"pine": Species.pine,
		"oak": Species.oak,
		"bush": Species.bush,
		"grass": Tufts.grass,
		"flowers": Tufts.flowers,
		"boulder": Rocks.boulder,
		"slab": Rocks.slab,
		"stones": Rocks.stones,
	}
	var names := OS.get_cmdline_user_args()
	if names.is_empty():
		names = PackedStringArray(makers.keys())
	var failures := 0
	for name: String in names:
		if not makers.has(name):
			printerr("There is no prop called %s. Choose from %s." % [name, ", ".join(makers.keys())])
			failures += 1
			continue
		var prop: Prop = makers[name].call()
		failures += Store.save(prop, name)
		failures += _save_impostor(name)
	quit(failures)


## Only trees have one. Returns 1 if it could not be saved.
func _save_impostor(name: String) -> int:
	var item := TerrainScatterItem.new()
	item.scene = load(Store.FOLDER.path_join(name + ".tscn"))
	TerrainAuthoring._suit_item(item)
	var path := Store.PARTS.path_join(name + "_impostor.res")
	return int(item.impostor != null and ResourceSaver.save(item.impostor, path, ResourceSaver.FLAG_COMPRESS) != OK)
