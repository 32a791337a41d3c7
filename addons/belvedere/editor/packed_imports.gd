@tool
extends EditorExportPlugin
## Puts into an exported game the files that its scripts import while it runs.
##
## Godot leaves out files that it does not know, and packs a picture only as a texture, which has lost bits.

const ADDON := "res://addons/belvedere"
const IMPORT_CALL := r"\b(import_heightmap|read_heightmap|import_mask|import_splat_map|import_biome_map)"
## A string in a script.
const SCRIPT_TEXT := r"[\"']([^\"'\n]+)[\"']"
## A property of a scene or a resource that holds a path. The files that it depends on are written without spaces.
const STORED_PATH := r'(?: = |, |\(|\[)"((?:res|uid)://[^"]+)"'
## The parts of a string that are filled in as the game runs.
const PLACEHOLDER := r"%[-+0-9.]*[sdfxX]|\{\w*\}"
## These are of use to nothing but an import, so they are packed even if no script names them.
const HEIGHT_FILES: Array[String] = [
	"raw", "r8", "r16", "r32", "f32", "hgt", "bil", "bip", "bsq", "flt", "asc", "xyz", "tif", "tiff"
]
const NAMED_FILES: Array[String] = [
	"png", "exr", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "hdr", "pgm", "ppm", "json", "bin", "txt", "csv"
]


func _get_name() -> String:
	return "BelvedereImports"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	var excluded := get_export_preset().get_exclude_filter().split(",", false)
	for path: String in wanted_files():
		var is_excluded := func(filter: String) -> bool:
			return path.matchn(filter.strip_edges()) or path.trim_prefix("res://").matchn(filter.strip_edges())
		if not Array(excluded).any(is_excluded):
			add_file(path, FileAccess.get_file_as_bytes(path), false)


## Returns nothing for a project whose scripts import nothing.
static func wanted_files() -> PackedStringArray:
	var files := _files_under("res://")
	var patterns := _named_paths(files)
	var wanted: Dictionary[String, bool] = {}
	for path: String in files if patterns else PackedStringArray():
		var extension := path.get_extension().to_lower()
		var is_named := func(pattern: String) -> bool: return path.match(pattern)
		if extension in HEIGHT_FILES or (extension in NAMED_FILES and patterns.any(is_named)):
			wanted[path] = true
			for companion: String in TerrainGenerator._files_read_with(path):
				wanted[ProjectSettings.localize_path(companion)] = true
	return wanted.keys()


## Returns the strings of the scripts that import, and the paths that scenes hold, as patterns with `*` in them.
static func _named_paths(files: PackedStringArray) -> Array[String]:
	var import_call := RegEx.create_from_string(IMPORT_CALL)
	var script_text := RegEx.create_from_string(SCRIPT_TEXT)
	var stored_path := RegEx.create_from_string(STORED_PATH)
	var found: Array[RegExMatch] = []
	var is_importing := false
	for path: String in files:
		var is_script := path.get_extension() in ["gd", "cs"]
		if is_script or path.get_extension() in ["tscn", "tres"]:
			var text := FileAccess.get_file_as_string(path)
			var imports := import_call.search(text) != null
			is_importing = is_importing or imports
			if imports and is_script:
				found.append_array(script_text.search_all(text))
			elif imports:
				# A script inside a scene has its quotes escaped.
				found.append_array(script_text.search_all(text.replace('\\"', "'")))
			if not is_script:
				found.append_array(stored_path.search_all(text))
	var patterns: Array[String] = []
	if is_importing:
		var placeholder := RegEx.create_from_string(PLACEHOLDER)
		patterns.append("res://")
		for each: RegExMatch in found:
			patterns.append(_pattern_of(placeholder.sub(each.strings[1], "*", true)))
	return patterns


static func _pattern_of(text: String) -> String:
	var id := ResourceUID.text_to_id(text)
	if ResourceUID.has_id(id):
		return ResourceUID.get_id_path(id)
	if not text.begins_with("res://"):
		# It may be a name that is joined to a folder.
		return "*/" + text if text.get_basename().replace("*", "") else ""
	# A folder, or the start of a name, is followed by whatever the script adds.
	return text if text.get_extension() or text == "res://" else text + "*"


static func _files_under(folder: String) -> PackedStringArray:
	var files := PackedStringArray()
	if folder == ADDON or FileAccess.file_exists(folder.path_join(".gdignore")):
		return files
	for file: String in DirAccess.get_files_at(folder):
		files.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		files.append_array(_files_under(folder.path_join(child)))
	return files
