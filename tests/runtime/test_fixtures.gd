extends "res://tests/case.gd"
## Released files never change, and neither does what they give. A new format version adds a folder.


func test_a_saved_level_of_every_version_gives_the_maps_and_props_it_gave():
	check(DirAccess.get_directories_at("res://tests/fixtures").size() > 0)
	for version in DirAccess.get_directories_at("res://tests/fixtures"):
		var folder = "res://tests/fixtures".path_join(version)
		var level = load(folder.path_join("level.tscn")).instantiate()
		stage.add_child(level)
		var terrain = level.get_node("Terrain")
		var scatter = terrain.get_node("Scatter")
		equal([terrain.generate(), scatter.scatter()], [OK, OK])
		var digests = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("digests.json")))
		for name in digests:
			var bytes = var_to_bytes(scatter.get_placements()) if name == "props" else terrain.get_map(name).get_data()
			equal(Marshalls.raw_to_base64(bytes).md5_text(), digests[name], version + " " + name)
		level.free()
