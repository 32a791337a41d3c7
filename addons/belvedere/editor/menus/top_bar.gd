@tool
extends HBoxContainer
## The Terrain menu, the view mode, and the buttons that act on selected nodes.
##
## It keeps one width for as long as the scene has a terrain, since the editor's bar takes another row when it must.

signal side_view_requested
signal chooser_requested

enum Item {
	START,
	FRAME,
	REGENERATE,
	AUTO_REGENERATE,
	SET_DOWN,
	STRETCH_PAINT,
	ERODE,
	NAVIGATION,
	BAKE,
	BAKE_COARSE,
	ERODE_AGAIN,
	LIVE_NAVIGATION
}

const ErosionDialog := preload("erosion_dialog.gd")
const Field := preload("../field.gd")
const FileMenu := preload("file_menu.gd")
const LandscapeMenu := preload("landscape_menu.gd")
const NavigationEdits := preload("../changes/navigation_edits.gd")
const PresetEdits := preload("../changes/preset_edits.gd")
const ProblemButton := preload("../problems/problem_button.gd")
const Problems := preload("../problems/problems.gd")
const PropEdits := preload("../changes/prop_edits.gd")
const Selection := preload("../selection.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const SurfacesMenu := preload("surfaces_menu.gd")
const ViewCamera := preload("../view_camera.gd")

var files: FileMenu

var _session: Session
var _add: Button
var _map: Button
var _problems: ProblemButton
var _menu := MenuButton.new()
var _view: Field
var _station: Button
var _rail: Button
var _profile: Button
var _adopt := MenuButton.new()
var _erosion: ErosionDialog
var _landscapes: LandscapeMenu
var _surfaces: SurfacesMenu


func _init(session: Session, problems: Problems) -> void:
	_session = session
	name = "TerrainBar"
	_add = Style.button(self, "terrain", "Add a terrain to this scene.", PresetEdits.add_terrain.bind(session.edits))
	_add.name = "AddTerrain"
	_add.text = "Add Terrain"
	_menu.text = "Terrain"
	_menu.icon = Style.icon("terrain")
	_menu.flat = false
	_menu.theme_type_variation = "FlatMenuButton"
	_menu.about_to_popup.connect(_fill_menu)
	_menu.get_popup().id_pressed.connect(_on_item)
	add_child(_menu)
	var described := TerrainGenerator.new()
	_view = Field.new(described, "biome_preview_mode", "What the terrain's overlay shows")
	described.free()
	_view.get_child(0).set_item_text(0, "No Overlay")
	_view.edited.connect(session.choose_overlay)
	_view.name = "Overlay"
	_view.custom_minimum_size.x = Style.scaled(110)
	add_child(_view)
	_map = Style.button(
		self, "map", "Paint on a map, seen from above.\nThe wheel zooms, and the right button pans.", _toggle_map
	)
	_map.name = "Map"
	_map.text = "Map"
	_map.toggle_mode = true
	_problems = ProblemButton.new(problems)
	add_child(_problems)
	_station = _add_toggle("station", "station_paths", "The ground is level under a station.")
	_rail = _add_toggle("rail", "rail_paths", "The ground follows a rail, road or path.")
	_profile = Style.button(self, "CurveLinear", "Show the rail against the ground", side_view_requested.emit)
	_adopt.name = "Adopt"
	_adopt.flat = false
	_adopt.theme_type_variation = "FlatMenuButton"
	_adopt.icon = Style.icon("props")
	_adopt.tooltip_text = "Adopt\nTurn the selected meshes and scenes into placements of a scatter."
	_adopt.get_popup().index_pressed.connect(_on_adopter_chosen)
	add_child(_adopt)
	_erosion = ErosionDialog.new(session)
	add_child(_erosion)
	files = FileMenu.new(session, self)
	_menu.get_popup().add_child(files)
	_landscapes = LandscapeMenu.new(session)
	_menu.get_popup().add_child(_landscapes)
	_surfaces = SurfacesMenu.new(session)
	_menu.get_popup().add_child(_surfaces)
	session.erosion_requested.connect(_erosion.open)
	session.changed.connect(_refresh)


func _add_toggle(kind: String, property: String, hint: String) -> Button:
	var tooltip := (
		"%s\nMake the selected nodes %ss of the terrain, or stop them being so.\n%s" % [kind.capitalize(), kind, hint]
	)
	var button := Style.button(self, kind, tooltip, _toggle_listed.bind(property))
	button.name = kind
	button.toggle_mode = true
	return button


## The selected nodes that could be listed in `rail_paths` or `station_paths`.
func _candidates(property: String) -> Array:
	var fits := func(node: Node) -> bool:
		var is_rail := property == "rail_paths"
		var is_ours := (
			node is TerrainGenerator or node is TerrainLandform or node is TerrainScatter or node is TerrainNavigation
		)
		return node is Node3D and not is_ours and (node is Path3D) == is_rail
	return EditorInterface.get_selection().get_selected_nodes().filter(fits)


func _all_listed(property: String) -> bool:
	return _candidates(property).all(func(node: Node) -> bool: return _session.index_in(property, node) >= 0)


func _toggle_listed(property: String) -> void:
	_session.edits.list_nodes(
		_session.terrain, property, _candidates(property), not _all_listed(property), _session.sets_down()
	)


func _adoptable() -> Array:
	return EditorInterface.get_selection().get_transformable_selected_nodes().filter(PropEdits.can_adopt)


func _on_adopter_chosen(index: int) -> void:
	PropEdits.adopt(_session.edits, PropEdits.scatters_on(_session.terrain)[index], _adoptable())


func _refresh() -> void:
	var terrain := _session.terrain if _session.has_terrain() else null
	_add.visible = terrain == null
	for part: Control in [_menu, _view, _map, _problems, _station, _rail, _profile, _adopt]:
		part.visible = terrain != null
	if terrain == null:
		return
	_view.show_value(_session.plain_overlay())
	_map.set_pressed_no_signal(_session.shows_map and _session.is_painting())
	# The map shows what the brush in hand paints, and no overlay.
	_view.get_child(0).disabled = _map.button_pressed
	_station.disabled = _candidates("station_paths").is_empty()
	_rail.disabled = _candidates("rail_paths").is_empty()
	_station.set_pressed_no_signal(not _station.disabled and _all_listed("station_paths"))
	_rail.set_pressed_no_signal(not _rail.disabled and _all_listed("rail_paths"))
	_profile.disabled = terrain.rail_paths.is_empty()
	var scatters := PropEdits.scatters_on(terrain) if _adoptable() else []
	_adopt.disabled = scatters.is_empty()
	_adopt.get_popup().clear()
	for scatter: TerrainScatter in scatters:
		_adopt.get_popup().add_item("Into " + scatter.name)


func _fill_menu() -> void:
	var popup := _menu.get_popup()
	var terrain := _session.terrain
	popup.clear()
	popup.add_item("Start From...", Item.START)
	popup.add_separator()
	popup.add_item("Show the Whole Terrain", Item.FRAME)
	popup.add_item("Regenerate", Item.REGENERATE)
	popup.add_check_item("Regenerate Automatically", Item.AUTO_REGENERATE)
	popup.set_item_checked(-1, terrain.auto_regenerate)
	popup.add_separator()
	popup.add_check_item("Set New Stations and Rails on the Ground", Item.SET_DOWN)
	popup.set_item_checked(-1, _session.sets_down())
	popup.add_item("Stretch Paint to the Terrain's Size", Item.STRETCH_PAINT)
	var extent := terrain.control_layers.get_paint_extent() if terrain.control_layers else Vector2.ZERO
	popup.set_item_disabled(-1, extent == Vector2.ZERO or extent.is_equal_approx(terrain.get_extent()))
	popup.add_separator()
	popup.add_submenu_node_item("Landscape", _landscapes, Item.size() + 1)
	popup.add_submenu_node_item("Surfaces", _surfaces, Item.size() + 2)
	popup.add_item("Erode...", Item.ERODE)
	popup.add_item("Erode Again", Item.ERODE_AGAIN)
	popup.set_item_disabled(-1, _stale_layer() == null)
	popup.set_item_tooltip(-1, "Makes the lowest erosion layer whose ground has changed again, with its own settings.")
	popup.add_separator()
	popup.add_item("Add Live Navigation", Item.LIVE_NAVIGATION)
	popup.set_item_tooltip(-1, "Adds a node that keeps navigation up to date, here and in the game. Nothing is saved.")
	popup.add_item("Bake Navigation to a File", Item.NAVIGATION)
	popup.set_item_tooltip(-1, "Bakes one navigation mesh into a file, for a terrain that will not change.")
	popup.add_item("Bake to Plain Nodes", Item.BAKE)
	popup.add_item("Bake to Plain Nodes, Quarter Detail", Item.BAKE_COARSE)
	popup.add_separator()
	popup.add_submenu_node_item("Import and Export", files, Item.size())


func _stale_layer() -> TerrainEditLayer:
	var stale := _session.terrain.edit_layers.filter(_session.terrain.is_erosion_stale)
	return stale[0] if stale else null


func _on_item(item: Item) -> void:
	var terrain := _session.terrain
	match item:
		Item.START:
			Selection.open(terrain)
			chooser_requested.emit.call_deferred()
		Item.FRAME:
			ViewCamera.frame(terrain)
		Item.REGENERATE:
			terrain.generate_async()
		Item.AUTO_REGENERATE:
			_session.edits.set_property(
				terrain, "Regenerate Automatically", terrain, "auto_regenerate", not terrain.auto_regenerate
			)
		Item.SET_DOWN:
			EditorInterface.get_editor_settings().set_project_metadata(
				Session.SETTINGS, "set_down", not _session.sets_down()
			)
		Item.STRETCH_PAINT:
			_session.edits.stretch_paint(terrain)
		Item.NAVIGATION:
			NavigationEdits.bake(_session.edits, _session.errand, terrain)
		Item.LIVE_NAVIGATION:
			NavigationEdits.add_live(_session.edits, terrain)
		Item.ERODE:
			_erosion.open(null)
		Item.ERODE_AGAIN:
			if _stale_layer():
				_erosion.erode(_stale_layer().get_erosion(), _stale_layer())
		Item.BAKE, Item.BAKE_COARSE:
			_session.edits.bake(terrain, 0 if item == Item.BAKE else 2)


func _toggle_map() -> void:
	_session.show_map(_map.button_pressed)
