extends "res://tests/case.gd"
## Props collide as their scenes do, and leave the physics engine its bodies.


func hit_from_above(place, mask = 0xFFFFFFFF):
	await tree.physics_frame
	await tree.physics_frame
	var query = PhysicsRayQueryParameters3D.create(place + Vector3.UP * 50, place + Vector3.DOWN, mask)
	return stage.get_world_3d().direct_space_state.intersect_ray(query)


func body_count(scatter):
	return scatter.find_children("*", "StaticBody3D", true, false).size()


func test_a_scenes_own_shapes_layers_and_scale_are_what_is_hit():
	var top = configured(StaticBody3D.new(), {"scale": Vector3.ONE * 0.5, "collision_layer": 4})
	top.physics_material_override = PhysicsMaterial.new()
	for size in [2, 12]:
		var shape = configured(BoxShape3D.new(), {"size": Vector3.ONE * size})
		top.add_child(configured(CollisionShape3D.new(), {"shape": shape, "disabled": size > 2}), true)
	var outline = PackedVector2Array([Vector2(4, 0), Vector2(8, 0), Vector2(8, 6), Vector2(4, 6)])
	top.add_child(configured(CollisionPolygon3D.new(), {"polygon": outline, "depth": 2.0}), true)
	top.get_children().map(func(child): child.owner = top)
	var item = configured(TerrainScatterItem.new(), {"scene": PackedScene.new()})
	item.scene.pack(top)
	var material = top.physics_material_override
	top.free()
	var settings = {
		"items": [item], "density": 0.002, "min_spacing": 12.0, "yaw_degrees": 0.0, "collision_enabled": true
	}
	var scatter = add_scatter(make_flat(), settings)
	scatter.scatter()
	var foot = scatter.get_placements()[0].origin
	var hit = await hit_from_above(foot, 4)
	near(hit.position.y - foot.y, 0.5, 0.02)
	equal(hit.collider.physics_material_override, material)
	near((await hit_from_above(foot + Vector3.RIGHT * 3, 4)).position.y - foot.y, 3.0, 0.02)
	scatter.collision_layer = 8
	scatter.scatter()
	equal([(await hit_from_above(foot, 4)).is_empty(), (await hit_from_above(foot, 8)).is_empty()], [true, false])


func test_a_hit_names_its_prop_which_is_then_felled_and_restored():
	var scatter = add_scatter(make_flat(513), {"density": 0.03, "min_spacing": 3.0, "collision_enabled": true})
	scatter.scatter()
	var ids = scatter.get_placement_ids()
	var placements = scatter.get_placements()
	for index in [0, 2500, ids.size() - 1]:
		var foot = placements[index].origin
		var hit = await hit_from_above(foot)
		equal(TerrainScatter.find_hit(hit.collider, hit.shape), {"scatter": scatter, "id": ids[index]})
		scatter.remove_placement(ids[index])
		equal(await hit_from_above(foot), {})
		scatter.restore_placement(ids[index])
		equal((await hit_from_above(foot)).shape, hit.shape)
	equal([TerrainScatter.find_hit(stage, 0), TerrainScatter.find_hit(null, -1)], [{}, {}])


func test_sparse_props_of_many_items_on_a_vast_terrain_take_few_bodies():
	var items = range(6).map(func(_index): return configured(TerrainScatterItem.new(), {"mesh": BoxMesh.new()}))
	var terrain = make_flat(257, {"cell_size": 64.0})
	var scatter = add_scatter(terrain, {"items": items, "density": 0.0001, "collision_enabled": true})
	scatter.scatter()
	check(scatter.get_count() > 25000 and body_count(scatter) <= 100, str(body_count(scatter)))
	check(not (await hit_from_above(scatter.get_placements()[20000].origin)).is_empty())


func test_props_leave_half_of_jolts_bodies_to_the_game():
	var setting = "physics/jolt_physics_3d/limits/max_bodies"
	var most = ProjectSettings.get_setting(setting)
	ProjectSettings.set_setting(setting, 10)
	var scatter = add_scatter(make_flat(1025), {"collision_enabled": true})
	scatter.scatter()
	var is_jolt = "Jolt" in ProjectSettings.get_setting("physics/3d/physics_engine")
	equal([body_count(scatter) == 5, setting in message(scatter, "too_many_bodies")], [is_jolt, is_jolt])
	ProjectSettings.set_setting(setting, most)
