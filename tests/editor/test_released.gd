@tool
extends "res://tests/editor_case.gd"
## Scenes that earlier versions saved open whole in the editor, and stay whole when it saves them again.

const Fixtures = preload("res://tests/runtime/test_fixtures.gd")


func check_whole(level, digests):
	var land = level.get_node("Terrain")
	equal([land.generate(), land.get_node("Scatter").scatter()], [OK, OK])
	check("bad_data" not in codes(land))
	for name in digests:
		equal(Fixtures.digest(land, name), digests[name], name)


func file_digests(folder):
	return Array(DirAccess.get_files_at(folder)).map(func(file): return FileAccess.get_md5(folder.path_join(file)))


func test_a_released_scene_opens_whole_and_saving_it_rewrites_none_of_its_data():
	for version in DirAccess.get_directories_at("res://tests/fixtures"):
		var folder = "res://tests/fixtures".path_join(version)
		var digests = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("level.json")))
		var data_folder = folder.path_join("level_terrain")
		var has_data_folder = DirAccess.dir_exists_absolute(data_folder)
		var data_before = file_digests(data_folder) if has_data_folder else []
		scene_path = folder.path_join("level.tscn")
		EditorInterface.open_scene_from_path(scene_path)
		await frames(5)
		check_whole(EditorInterface.get_edited_scene_root(), digests)
		await save()
		await close()
		var level = load_afresh(scene_path).instantiate()
		stage.add_child(level)
		check_whole(level, digests)
		level.free()
		equal(file_digests(data_folder) if DirAccess.dir_exists_absolute(data_folder) else [], data_before, version)
