@tool
extends PopupMenu
## The Import and Export submenu.

enum Item { HEIGHTMAP, MASK, SPLAT_MAP, BIOME_MAP, TERRAIN, MAP, MESH }

const ImportDialog := preload("import_dialog.gd")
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
	Item.MASK: "import_mask", Item.SPLAT_MAP: "import_splat_map", Item.BIOME_MAP: "import_biome_map"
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
	var terrain := _session.terrain
	var chosen := _files.get_selected_options()
	var error := OK
	match _item:
		Item.HEIGHTMAP:
			_import.open(path)
		Item.TERRAIN:
			var options := {"raw_heights": bool(chosen.get("Raw Heights", false))}
			for option: String in STEPS:
				if chosen.get(option.capitalize()):
					options[option] = STEPS[option][chosen[option.capitalize()]]
			error = terrain.export_terrain(path, options)
		Item.MAP:
			error = terrain.export_map(_files.get_option_values(0)[chosen.get("Map", 0)], path)
		Item.MESH:
			error = terrain.export_mesh(path, chosen.get("Detail", 0))
		_:
			var import := func(layers: TerrainControlLayers) -> Error: return layers.call(PAINT_METHODS[_item], path)
			if not _session.edits.storage.claim(terrain, "control_layers"):
				return
			error = _session.edits.change_palette(terrain, TITLES[_item], import)
	if error != OK:
		Style.warn("%s failed, and nothing changed. The Output panel says why." % TITLES[_item])
	elif _item >= Item.TERRAIN:
		EditorInterface.get_editor_toaster().push_toast("Exported to " + path)
