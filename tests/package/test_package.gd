extends "res://tests/editor_case.gd"
## Runs in the editor, on the add-on as it comes out of the zip.

const Report = preload("report.gd")
const ADDON = "res://addons/belvedere"
const INTERNAL = ["TerrainSaver", "TerrainStandInLoader", "TerrainWatcher"]


func classes():
	var is_ours = func(name): return ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
	return Array(ClassDB.get_class_list()).filter(is_ours).filter(func(name): return name not in INTERNAL)


func test_it_generates_and_paints():
	await open_new("first")
	await key(KEY_B)
	await drag([on_screen(-20, 0), on_screen(20, 0)])
	equal([biome_at(0, 0), biome_at(0, 50)], [1, 0])
	check(height(terrain, 0, 0) != height(terrain, 40, 40))
	await save()
	check(FileAccess.file_exists("res://first_terrain/Land_biome.res"))


func test_it_has_its_licence_and_the_notices():
	check("MIT License" in FileAccess.get_file_as_string(ADDON + "/LICENSE"))
	var notices = FileAccess.get_file_as_string(ADDON + "/THIRD_PARTY.txt")
	for text in ["godot-core 0.", "MPL-2.0", "\nrayon 1.", "\ntiff 0.", "\nzstd-sys ", "Apache License"]:
		check(text in notices, text)
	check("proptest" not in notices)


func test_every_link_in_the_manual_leads_to_a_file():
	var link = RegEx.create_from_string(r"\]\((?!http|#)([^)#]+)")
	var pages = Array(DirAccess.get_files_at(ADDON + "/docs")).filter(func(file): return file.ends_with(".md"))
	for page in pages.map(func(file): return ADDON + "/docs/" + file) + [ADDON + "/README.md"]:
		for found in link.search_all(FileAccess.get_file_as_string(page)):
			check(FileAccess.file_exists(page.get_base_dir().path_join(found.strings[1])), found.strings[1])


func test_every_class_has_an_icon():
	var manifest = ConfigFile.new()
	manifest.load(ADDON + "/belvedere.gdextension")
	check(classes().size() > 12)
	for name in classes():
		check(load(ADDON.path_join(manifest.get_value("icons", name, "none"))) is Texture2D, name)


func test_every_member_has_help():
	EditorInterface.set_main_screen_editor("Script")
	for name in classes():
		EditorInterface.get_script_editor().goto_help("class_name:" + name)
		var is_it = func(page):
			return page.is_visible_in_tree() and page.get_parsed_text().strip_edges().get_slice("\n", 0).ends_with(name)
		var pages = func():
			return EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false).filter(is_it)
		await until(func(): return not pages.call().is_empty(), "the help of " + name)
		var text = pages.call()[0].get_parsed_text()
		var gap = text.find("There is currently no description")
		check(gap < 0, "%s lacks help at: %s" % [name, text.substr(gap - 90, 90)])
		var members = ClassDB.class_get_property_list(name, true).filter(func(own): return own.type != TYPE_NIL)
		for member in members + ClassDB.class_get_signal_list(name, true):
			check(member.name in text, "%s.%s" % [name, member.name])
	EditorInterface.set_main_screen_editor("3D")


func test_files_for_the_game_to_import_are_written_and_only_they_are_packed():
	var source = configured(TerrainGenerator.new(), {"resolution": Vector2i(17, 9)})
	stage.add_child(source)
	source.generate()
	DirAccess.make_dir_absolute("res://maps")
	for name in ["level_1.png", "unused.png", "dunes.r16"]:
		source.export_map("height", "res://maps/" + name)
	source.export_terrain("res://maps/whole")
	FileAccess.open("res://maps/grid.asc", FileAccess.WRITE).store_string("ncols 2 nrows 2 cellsize 10 1 2 3 4")
	FileAccess.open("res://maps/grid.prj", FileAccess.WRITE).store_string("EPSG:2274")
	var packed = load(ADDON + "/editor/packed_imports.gd").wanted_files()
	check("res://maps/level_1.png" in packed and "res://maps/un" + "used.png" not in packed)
	Report.write_imports(stage)


func test_the_demo_is_reported_for_the_exports_to_match():
	var demo = Report.prepare(load("res://addons/belvedere/demo/demo.tscn").instantiate())
	stage.add_child(demo)
	Report.write(demo)
	equal(demo.get_node("Terrain").get_diagnostics(), [])
