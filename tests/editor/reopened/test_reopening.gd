@tool
extends "res://tests/editor_case.gd"


func test_saved_scenes_give_the_same_bits_in_a_new_process():
	var expectations = Array(DirAccess.get_files_at("res://")).filter(func(file): return file.ends_with(".tscn.txt"))
	check(expectations.size() >= 4)
	for file in expectations:
		await open(file.trim_suffix(".tscn.txt"))
		equal([fingerprint(terrain), codes(terrain)], [FileAccess.get_file_as_string("res://" + file), []], file)
