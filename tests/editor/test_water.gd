@tool
extends "res://tests/editor_case.gd"


## A valley that falls toward +X, with a hollow in its side at (-100, 140).
func begin(name, tool):
	var land = func(x, z): return 40 - x * 0.05 + abs(z) * 0.1 - max(14 - Vector2(x + 100, z - 140).length() * 0.3, 0)
	var size = Vector2i(129, 129)
	var map = make_image(size, Image.FORMAT_RF, func(x, z): return Color(land.call(x * 4 - 256, z * 4 - 256), 0, 0))
	var own = {"resolution": Vector2i(257, 257), "cell_size": 2.0, "max_height": 1.0, "base_heightmap": map}
	await open_new(name, func(made): configured(made, own))
	camera().look_at_from_position(Vector3(0, 520, 30), Vector3.ZERO)
	await frames(3)
	await press("TerrainTools/water")
	await press("TerrainLaying/Tools/" + tool)


func pull(places, modifiers = {}):
	move(places[0], modifiers.merged({"button_mask": 0}))
	await drag(places, modifiers)


func level(x, z):
	return terrain.get_water_height(Vector3(x, 0, z))


func finish(steps, bare):
	await save()
	var saved = load_afresh(scene_path).instantiate()
	saved.get_node("Land").generate()
	equal(fingerprint(saved.get_node("Land")), fingerprint(terrain))
	saved.free()
	for step in steps:
		await undo()
	equal(fingerprint(terrain), bare)
	session().use(null)


func test_rivers_are_drawn_joined_bent_reversed_and_undone():
	await begin("rivers", "river")
	var bare = fingerprint(terrain)
	for x in [-200, -60, 80, 220]:
		await pull([on_screen(x, 0)])
	await key(KEY_ESCAPE)
	var river = node("Land/River")
	check(river.curve.point_count == 4 and level(-150, 0) > level(150, 0))
	await pull([on_screen(-150, -150)])
	await pull([on_screen(-120, 0)])
	equal(codes(terrain), [])
	check(level(-135, -75) > level(-120, 0), "the tributary runs down to the river")

	await pull([on_screen(-60, 0), on_screen(-60, 20), on_screen(-60, 50)])
	check(terrain.get_river_profile(node("Land/River2")).points[-1].z > 15, "the tributary's mouth follows the river")
	await pull([on_screen(150, 0), on_screen(150, -20), on_screen(150, -40)])
	check(river.curve.point_count == 5 and level(150, -40) > 0 and is_nan(level(150, 0)))
	await pull([on_screen(150, -40)], {"ctrl_pressed": true})
	check(level(150, 0) > 0)
	await pull([on_screen(120, 0)], {"shift_pressed": true})
	check("river_uphill" in codes(terrain))
	await finish(8, bare)


func test_one_click_traces_a_river_and_fills_the_hollow_on_its_way():
	await begin("traced", "trace")
	var bare = fingerprint(terrain)
	await pull([on_screen(-115, 200)])
	equal(codes(terrain), [])
	check(level(-100, 140) == terrain.get_lake_level(node("Land/Lake")) and level(240, 0) > 0)
	await finish(1, bare)


func test_a_lake_is_flooded_raised_to_its_brim_and_another_is_dug():
	await begin("lakes", "lake")
	var bare = fingerprint(terrain)
	var hollow = on_screen(-108, 146)
	await pull([hollow])
	var first = level(-100, 140)
	var on_water = on_screen(-100, 140) + Vector2(-14, 6)
	await pull([on_water, on_water + Vector2(0, 10)])
	near(level(-100, 140), first - 1.5, 0.02)
	var middle = camera().unproject_position(node("Land/Lake").global_position)
	await pull([middle, middle + Vector2(0, -150)])
	near(level(-100, 140), terrain.get_spill_level(Vector3(-100, 0, 140)), 0.06)
	equal(codes(terrain), [])

	await press("TerrainLaying/Tools/outlined_lake")
	for corner in [[60, -160], [160, -160], [160, -60], [60, -60], [60, -160]]:
		await pull([on_screen(corner[0], corner[1])])
	near(terrain.get_water_depth(Vector3(110, 0, -110)), 5.0, 0.01)
	await pull([on_screen(110, -110), on_screen(60, -110), on_screen(-20, -110)], {"shift_pressed": true})
	check(level(-20, -110) > 0 and is_nan(level(110, -110)))
	await finish(5, bare)


func test_the_sea_comes_up_to_a_click_and_with_the_coast():
	await begin("seas", "sea")
	var bare = fingerprint(terrain)
	await pull([on_screen(200, 0)])
	near(level(240, 0), 30.0, 0.1)
	await pull([on_screen(0, 0)], {"ctrl_pressed": true})
	check(is_nan(level(240, 0)))
	await finish(2, bare)
	terrain.base_heightmap = null
	tree.root.find_children("Landscapes", "PopupMenu", true, false)[0].index_pressed.emit(3)
	await settled(terrain)
	equal(level(0, 250), 0.0)
