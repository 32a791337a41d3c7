@tool
extends PopupMenu
## The Import and Export submenu.

## The choice of a heightmap has ended, with or without an import.
signal heightmap_imported(terrain: TerrainGenerator)
signal heightmap_cancelled

enum Item { HEIGHTMAP, MASK, SPLAT_MAP, BIOME_MAP, TERRAIN, MAP, MESH }

const ImportDialog := preload("import_dialog.gd")
const PropEdits := preload("../changes/prop_edits.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const TITLES: Array[String] = [
	"Import Heightmap",
	"Import Mask",
	"Import Splat Map as Masks",
	"Import Biome Map",
	"Export Terrain to a Folder",
	"Export One Map",
	"Export Mesh",
]
const PAINT_METHODS := {
	Item.MASK: "import_mask_async", Item.SPLAT_MAP: "import_splat_map_async", Item.BIOME_MAP: "import_biome_map_async"
}
const FILTERS := {
	Item.MAP: ["*.png;16-bit PNG", "*.r16;16-bit RAW", "*.exr;32-bit EXR"],
	Item.MESH: ["*.glb;glTF Binary", "*.gltf;glTF Text"],
}
const DETAILS: Array[String] = ["Every Sample", "Every 2nd", "Every 4th", "Every 8th"]
## The first of each leaves the terrain's own.
const STEPS := {
	"cell_size": [0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0], "elevation_step": [0.0, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0]
}

var _session: Session
var _files := EditorFileDialog.new()
var _import: ImportDialog
var _item: Item


## The dialogs go under `host`, since a menu hides its children when it closes.
func _init(session: Session, host: Node) -> void:
	_session = session
	name = "FileMenu"
	for item: Item in Item.values():
		if item == Item.TERRAIN:
			add_separator("", TITLES.size())
		add_item(TITLES[item] + "...", item)
	id_pressed.connect(_ask)
	_files.name = "Files"
	_files.access = EditorFileDialog.ACCESS_FILESYSTEM
	_files.file_selected.connect(_on_chosen, CONNECT_DEFERRED)
	_files.dir_selected.connect(_on_chosen, CONNECT_DEFERRED)
	host.add_child(_files)
	_import = ImportDialog.new(session)
	host.add_child(_import)
	_import.imported.connect(heightmap_imported.emit)
	_import.canceled.connect(heightmap_cancelled.emit)
	_files.canceled.connect(heightmap_cancelled.emit)


func ask_for_heightmap() -> void:
	_ask(Item.HEIGHTMAP)


func _ask(item: Item) -> void:
	_item = item
	_files.option_count = 0
	_files.filters = FILTERS.get(item, [])
	_files.current_file = {Item.MAP: "height.png", Item.MESH: "terrain.glb"}.get(item, "")
	_files.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE if item in FILTERS else EditorFileDialog.FILE_MODE_OPEN_FILE
	match item:
		Item.TERRAIN:
			_files.file_mode = EditorFileDialog.FILE_MODE_OPEN_DIR
			for option: String in STEPS:
				var metres := func(step: float) -> String: return "%s m" % step if step else "Unchanged"
				_files.add_option(option.capitalize(), STEPS[option].map(metres), 0)
			_files.add_option("Raw Heights", [], 0)
		Item.MAP:
			_files.add_option("Map", _session.terrain.get_map_names(), 0)
		Item.MESH:
			_files.add_option("Detail", DETAILS, 0)
	_files.title = TITLES[item]
	_files.popup_file_dialog()


func _on_chosen(path: String) -> void:
	var item := _item
	if item == Item.HEIGHTMAP:
		_import.open(path)
		return
	if not _session.errand.begin(TITLES[item]):
		return
	var error: Error = await (_import_paint if item in PAINT_METHODS else _export).call(item, path)
	_session.errand.end()
	if error == ERR_SKIP:
		EditorInterface.get_editor_toaster().push_toast("%s was cancelled." % TITLES[item])
	elif error != OK:
		Style.warn("%s failed, and nothing changed. The Output panel says why." % TITLES[item])
	elif item >= Item.TERRAIN:
		EditorInterface.get_editor_toaster().push_toast("Exported to " + path)


func _import_paint(item: Item, path: String) -> Error:
	var terrain := _session.terrain
	if not _session.edits.storage.claim(terrain, "control_layers"):
		return ERR_SKIP
	var known := terrain.control_layers
	var layers := known if known else TerrainControlLayers.new()
	var job: TerrainFileJob = layers.call(PAINT_METHODS[item], path)
	if not await _session.errand.until_done(terrain, job):
		return ERR_SKIP
	if terrain.control_layers != known:
		push_error("The terrain's control layers were replaced while %s was being read. Import it again." % path)
		return ERR_BUSY
	var error: Variant = _session.edits.change_palette(terrain, TITLES[item], job.finish.unbind(1), layers)
	return ERR_SKIP if error == null else error


func _export(item: Item, path: String) -> Error:
	var terrain := _session.terrain
	var chosen := _files.get_selected_options()
	var start: Callable
	match item:
		Item.TERRAIN:
			var options := {"raw_heights": bool(chosen.get("Raw Heights", false))}
			for option: String in STEPS:
				if chosen.get(option.capitalize()):
					options[option] = STEPS[option][chosen[option.capitalize()]]
			start = terrain.export_terrain_async.bind(path, options)
		Item.MAP:
			start = terrain.export_map_async.bind(_files.get_option_values(0)[chosen.get("Map", 0)], path)
		Item.MESH:
			start = terrain.export_mesh_async.bind(path, chosen.get("Detail", 0))
	if not await _session.errand.until_built(terrain, PropEdits.scatters_on(terrain)):
		return ERR_SKIP
	var job: TerrainFileJob = start.call()
	return job.finish() if await _session.errand.until_done(terrain, job) else ERR_SKIP
