extends "res://tests/case.gd"
## Released files never change, and neither does what they give. A new format version adds a folder.


## By name: every map that was there when the level was saved, the props, their ids, rays through it, the caves'
## paint, and what its erosion settings make.
static func digest(terrain, name):
	var value
	match name:
		"props":
			value = var_to_bytes(terrain.get_node("Scatter").get_placements())
		"prop_ids":
			var scatter = terrain.get_node("Scatter")
			var state = [
				scatter.get_placement_ids(), scatter.get_removed_placement_ids(), scatter.get_diagnostics().size()
			]
			value = var_to_bytes(state)
		"rays":
			var way = func(i): return Vector3(i % 7 - 3, i % 5 - 2.5, i % 3 - 1)
			var cast = func(i): return terrain.raycast(Vector3(i % 40 * 2.3 - 45, 14, i / 40 * 2.9 - 30), way.call(i))
			value = var_to_bytes(range(800).map(cast).map(func(hit): return roundi(hit.get("distance", 0) * 1000)))
		"erosion":
			value = var_to_bytes(range(90).map(terrain.erode(terrain.get_meta("erosion")).get_delta.bind(40)))
		"cave_paint":
			var packed = terrain.build_mesh().surface_get_arrays(0)[Mesh.ARRAY_CUSTOM3]
			var painted = range(0, packed.size(), 3).filter(func(i): return packed[i + 2] < 0 and packed[i] > 0)
			value = var_to_bytes([painted.size(), painted.reduce(func(sum, i): return sum + int(packed[i]), 0)])
		_:
			value = terrain.get_map(name).get_data()
	return Marshalls.raw_to_base64(value).md5_text()


func test_the_saved_levels_of_every_version_give_what_they_gave():
	var seen = []
	for version in DirAccess.get_directories_at("res://tests/fixtures"):
		var folder = "res://tests/fixtures".path_join(version)
		for file in Array(DirAccess.get_files_at(folder)).filter(func(own): return own.ends_with(".tscn")):
			var level = load(folder.path_join(file)).instantiate()
			stage.add_child(level)
			var terrain = level.get_node("Terrain")
			equal([terrain.generate(), terrain.get_node("Scatter").scatter()], [OK, OK])
			var digests = JSON.parse_string(
				FileAccess.get_file_as_string(folder.path_join(file.get_basename() + ".json"))
			)
			for name in digests:
				equal(digest(terrain, name), digests[name], "%s/%s %s" % [version, file, name])
			seen.append(FileAccess.get_file_as_string(folder.path_join(file)))
			level.free()
	for name in ClassDB.get_inheriters_from_class("Resource") + ClassDB.get_inheriters_from_class("Node3D"):
		var is_stored = ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
		check(not is_stored or 'type="%s"' % name in "".join(seen), "no fixture holds a " + name)
