extends "res://tests/styled_case.gd"
## Orthogonal cameras, lightmap coordinates and the occluder.


func add_orthogonal(size):
	var camera = configured(Camera3D.new(), {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": size})
	stage.add_child(camera)
	camera.make_current()
	return camera


func chunk_side_at(terrain, place):
	var holds = func(chunk): return chunk.get_aabb().grow(0.01).has_point(place)
	return terrain.get_chunks().filter(holds)[0].get_aabb().size.x


func batches_of(scatter):
	return scatter.get_child(0, true).find_children("*", "MultiMeshInstance3D", true, false)


func test_an_orthogonal_camera_gets_the_detail_and_the_grass_of_what_it_shows():
	var terrain = make_terrain({"resolution": Vector2i(1025, 1025)})
	var camera = add_orthogonal(40.0)
	var grass = add_scatter(terrain, {"density": 0.5, "near_viewer_only": true, "view_distance": 40.0})
	terrain.generate()
	var focus = Vector3(305, height(terrain, 305, -205), -205)
	for back in [Vector3(30, 30, 30), Vector3(-400, 400, 400), Vector3(0, 900, 0.1)]:
		camera.look_at_from_position(focus + back, focus)
		terrain.generate()
		grass.scatter()
		near(chunk_side_at(terrain, focus), 32)
		var corner = terrain.raycast(camera.project_ray_origin(Vector2.ZERO), -camera.basis.z).position
		check(grass.find_placement(focus, 5) >= 0 and grass.find_placement(corner, 5) >= 0, str(back))
		check(
			batches_of(grass).all(func(batch): return batch.visibility_range_end == 0), "the camera's distance counts"
		)
	camera.size = 900.0
	terrain.generate()
	grass.scatter()
	check(chunk_side_at(terrain, focus) > 64 and batches_of(grass).is_empty())


func test_an_orthogonal_camera_chooses_the_level_of_props_by_its_size():
	var terrain = make_flat()
	var camera = add_orthogonal(20.0)
	camera.look_at_from_position(Vector3(0, 500, 1), Vector3.ZERO)
	var tree_root = Node3D.new()
	for level in [[BoxMesh.new(), 0.0, 50.0], [PrismMesh.new(), 50.0, 0.0]]:
		var part = MeshInstance3D.new()
		tree_root.add_child(part)
		configured(part, {"mesh": level[0], "visibility_range_begin": level[1], "visibility_range_end": level[2]})
		part.owner = tree_root
	var scatter = add_scatter(terrain, {"density": 0.01})
	scatter.items[0].scene = PackedScene.new()
	scatter.items[0].scene.pack(tree_root)
	tree_root.free()
	for shown in [[20.0, "BoxMesh"], [200.0, "PrismMesh"]]:
		camera.size = shown[0]
		scatter.scatter()
		var batches = batches_of(scatter)
		check(batches and batches.all(func(batch): return batch.multimesh.mesh.get_class() == shown[1]), shown[1])


## Returns how many texels' middles lie in more than one triangle.
func shared_texels(mesh):
	var owners = {}
	var shared = 0
	for surface in mesh.get_surface_count():
		var arrays = mesh.surface_get_arrays(surface)
		var places = arrays[Mesh.ARRAY_TEX_UV2]
		var indices = arrays[Mesh.ARRAY_INDEX]
		for first in range(0, indices.size(), 3):
			var corners = [0, 1, 2].map(
				func(step): return places[indices[first + step]] * Vector2(mesh.lightmap_size_hint)
			)
			var box = Rect2(corners[0], Vector2.ZERO).expand(corners[1]).expand(corners[2])
			shared += int(not Rect2(Vector2.ZERO, mesh.lightmap_size_hint).encloses(box))
			for y in range(roundi(box.position.y), roundi(box.end.y)):
				for x in range(roundi(box.position.x), roundi(box.end.x)):
					var middle = Vector2(x + 0.5013, y + 0.5029)
					if Geometry2D.point_is_inside_triangle(middle, corners[0], corners[1], corners[2]):
						shared += int(middle in owners)
						owners[middle] = true
	return shared


func test_a_bake_has_lightmap_coordinates_that_give_each_place_its_own_texels():
	var terrain = make_crossing("road")
	var baked = terrain.bake()
	stage.add_child(baked)
	var nodes = baked.find_children("*", "MeshInstance3D")
	check(baked.has_node("Structure_0") and baked.has_node("Mesh_2_0"))
	for node in nodes:
		check(node.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2, node.name)
		check(node.mesh.lightmap_size_hint.length() < 2048, node.name)
	for name in ["Structure_0", "Mesh_2_0"]:
		equal(shared_texels(baked.get_node(name).mesh), 0, name)
	var arrays = baked.get_node("Mesh_0_0").mesh.surface_get_arrays(0)
	var plain = terrain.build_mesh(Rect2i(0, 0, 129, 129)).surface_get_arrays(0)
	for kind in [Mesh.ARRAY_VERTEX, Mesh.ARRAY_TEX_UV, Mesh.ARRAY_COLOR]:
		equal(arrays[kind][arrays[Mesh.ARRAY_INDEX][999]], plain[kind][plain[Mesh.ARRAY_INDEX][999]])
	equal(arrays[Mesh.ARRAY_CUSTOM0].slice(0, 4), plain[Mesh.ARRAY_CUSTOM0].slice(0, 4))


func test_the_occluder_is_inside_the_hills_and_leaves_a_tunnel_open():
	var terrain = make_crossing("road")
	var find = func(parent): return parent.find_children("*", "OccluderInstance3D", true, false)
	equal(find.call(terrain), [])
	terrain.occluder_enabled = true
	terrain.generate()
	var baked = terrain.bake(1)
	stage.add_child(baked)
	for node in find.call(terrain) + find.call(baked):
		var faces = Array(node.occluder.indices).map(func(index): return node.occluder.vertices[index])
		check(faces.all(func(corner): return corner.y < terrain.get_height(corner)))
		var mesh = TriangleMesh.new()
		mesh.create_from_faces(faces)
		equal(mesh.intersect_segment(Vector3(0, 2, 0), Vector3(180, 2, 0)), {})
		check(mesh.intersect_segment(Vector3(0, 2, 40), Vector3(180, 2, 40)), "the ridge hides nothing")
	equal([find.call(terrain).size(), find.call(baked).size()], [1, 1])
	terrain.occluder_enabled = false
	await until(func(): return find.call(terrain).is_empty())
