@tool
extends "res://tests/editor_case.gd"
## Copies, inherits, renames, paints, undoes, saves and reopens several scenes at random, and after each step compares
## every scene, as shown and on disk, with a simple model of it.
##
## Each stroke is one dab on a spot of its own, so a scene's work is just a list of spots. `BELVEDERE_CASES` multiplies
## the number of seeds.

const Kinds = preload("res://tests/kinds.gd")
const STEPS = 45
const MOST_SCENES = 4
const SPOTS_IN_A_ROW = 7
## The key that takes up each brush.
const BRUSHES = {KEY_B: "paint", KEY_K: "paint", KEY_X: "paint", KEY_U: "paint", KEY_H: "layers"}

var random = RandomNumberGenerator.new()
var scenes = []
## The key that each spot was dabbed with.
var spots = []
var names_used = 0
var story = []


class Scene:
	var name
	## The scene that it inherits, or null.
	var base
	## The spots in its control layers and in its edit layers. Either is null while it is inherited.
	var saved = {"paint": [], "layers": []}
	## The same for what is shown, or null while it is closed.
	var shown
	## What was shown before each stroke that can be undone.
	var history = []

	func on_disk(part):
		return saved[part] if saved[part] != null else base.on_disk(part)

	## What the editor may show of a part.
	func in_editor(part):
		var state = shown if shown != null else saved
		return [state[part]] if state[part] != null else base.passed_on(part)

	## What a base has not saved shows through if it went into resources that its file names, and not into new ones.
	func passed_on(part):
		return in_editor(part) + ([saved[part]] if saved[part] != null else base.passed_on(part))


func place(spot):
	return Vector3(spot % SPOTS_IN_A_ROW * 12 - 36, 0, spot / SPOTS_IN_A_ROW * 12 - 36)


func spots_on(land):
	land.generate()
	var is_dabbed = func(spot):
		var at = place(spot)
		var signs = {
			KEY_B: land.get_biome_id(at) == 1,
			KEY_K: land.get_mask("mask_0", at) > 0.5,
			KEY_X: land.get_height(at) < -0.5,
			KEY_U: land.get_channel("zone", at) > 0,
			KEY_H: land.get_height(at) > 0.01,
		}
		return signs[spots[spot]]
	return range(spots.size()).filter(is_dabbed)


func spots_of(part, land):
	return spots_on(land).filter(func(spot): return BRUSHES[spots[spot]] == part)


func new_name():
	names_used += 1
	return "model_%d_%d" % [random.seed, names_used]


func bring_up(scene):
	if scene.shown == null:
		scene.shown = scene.saved.duplicate(true)
	var last_root = scene.get_meta("root", 0)
	await open(scene.name)
	# The editor rebuilds a scene whose base has been saved, and its history then refers to nodes that are gone.
	if terrain.owner.get_instance_id() != last_root:
		scene.history.clear()
	scene.set_meta("root", terrain.owner.get_instance_id())


func shut(scene):
	if scene.shown != null:
		await bring_up(scene)
		await close()
		scene.shown = null


func dab(scene):
	await bring_up(scene)
	var brush = BRUSHES.keys()[random.randi() % BRUSHES.size()]
	await key(brush)
	for option in [["brush_size", 4.0], ["biome_id", 1], ["channel_value", 1]]:
		session().set_option(option[0], option[1])
	for option in ["mask_index", "texture_index", "channel_index"]:
		session().set_option(option, 0)
	var before = spots_of(BRUSHES[brush], terrain)
	check(before in scene.in_editor(BRUSHES[brush]), "%s before %s" % [scene.name, story])
	await drag([on_screen(place(spots.size()).x, place(spots.size()).z)])
	scene.history.append(scene.shown.duplicate(true))
	scene.shown[BRUSHES[brush]] = before + [spots.size()]
	spots.append(brush)


func take_back(scene):
	await bring_up(scene)
	if scene.history:
		await undo()
		scene.shown = scene.history.pop_back()


func store(scene):
	await bring_up(scene)
	await save()
	scene.saved = scene.shown.duplicate(true)


func reopen(scene):
	await shut(scene)
	await bring_up(scene)


func copy(scene):
	var made = configured(Scene.new(), {"name": new_name(), "base": scene.base, "saved": scene.saved.duplicate(true)})
	if scene.shown == null and random.randf() < 0.5 and scenes.all(func(other): return other.base != scene):
		duplicate_in_dock(scene.name, made.name)
	else:
		copy_file(scene.name, made.name)
	scenes.append(made)


## The editor does not rebuild an open scene when its base's base is saved, so the model has one generation of heirs.
func derive(scene):
	if scene.base:
		return
	scenes.append(
		configured(Scene.new(), {"name": new_name(), "base": scene, "saved": {"paint": null, "layers": null}})
	)
	inherit(scene.name, scenes[-1].name)


## As the FileSystem dock does it, with the scene open or not. The dock would also rewrite the scenes that inherit it.
func rename(scene):
	if scenes.any(func(other): return other.base == scene):
		return
	var old_path = "res://%s.tscn" % scene.name
	if scene.shown != null:
		await bring_up(scene)
	scene.name = new_name()
	var path = "res://%s.tscn" % scene.name
	DirAccess.rename_absolute(old_path, path)
	if scene.shown != null:
		terrain.owner.scene_file_path = path
		var layers = terrain.control_layers
		for resource in [layers] + layers.textures + layers.channels + layers.biomes:
			resource.resource_path = resource.resource_path.replace(old_path, path)
	for changed in [old_path, path]:
		EditorInterface.get_resource_filesystem().update_file(changed)


func rename_layer(scene):
	await bring_up(scene)
	if scene.shown.layers:
		terrain.edit_layers[0].set("resource_name", "Renamed %d" % story.size())


func compare():
	for scene in scenes:
		var level = load_afresh("res://%s.tscn" % scene.name).instantiate()
		var is_in_front = scene.shown != null and terrain.owner.get_instance_id() == scene.get_meta("root")
		for part in ["paint", "layers"]:
			var where = "%s of %s after %s" % [part, scene.name, story]
			equal(spots_of(part, level.get_node("Land")), scene.on_disk(part), "on disk, " + where)
			if is_in_front:
				var seen = spots_of(part, terrain)
				check(seen in scene.in_editor(part), "%s is shown for %s" % [seen, where])
		equal(codes(level.get_node("Land")), [])
		level.free()


func play(seed):
	random.seed = seed
	scenes = [configured(Scene.new(), {"name": new_name()})]
	spots.clear()
	story.clear()
	await open_new(scenes[0].name, func(made): Kinds.prepare(made).noise_type = TerrainGenerator.NOISE_FLAT)
	await bring_up(scenes[0])
	for step in STEPS:
		var moves = [dab, dab, dab, dab, take_back, store, store, store, reopen, rename, rename_layer]
		moves += [copy, copy, derive, derive] if scenes.size() < MOST_SCENES else []
		var move = moves[random.randi() % moves.size()]
		var scene = scenes[random.randi() % scenes.size()]
		story.append("%s %s" % [move.get_method(), scene.name.get_slice("_", 2)])
		await move.call(scene)
		compare()
		if failures:
			break
	for scene in scenes:
		await shut(scene)


func test_scenes_hold_what_a_model_says_through_any_series_of_steps():
	for seed in 2 * max(OS.get_environment("BELVEDERE_CASES").to_int(), 1):
		await play(seed + 1)
