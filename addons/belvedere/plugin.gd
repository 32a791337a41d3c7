@tool
extends EditorPlugin
## Puts Belvedere's tools into the editor, and routes the viewport's input to them.

const BrushBar := preload("editor/brushes/brush_bar.gd")
const BrushInput := preload("editor/brushes/brush_input.gd")
const Chooser := preload("editor/starting/chooser.gd")
const Gizmos := preload("editor/lines/gizmos.gd")
const Inspector := preload("editor/views/inspector.gd")
const Laying := preload("editor/laying/laying.gd")
const LayingBar := preload("editor/laying/laying_bar.gd")
const LibraryWatch := preload("editor/library_watch.gd")
const MapCanvas := preload("editor/views/map_canvas.gd")
const Overlay := preload("editor/views/viewport_overlay.gd")
const PackedImports := preload("editor/packed_imports.gd")
const PresetEdits := preload("editor/changes/preset_edits.gd")
const Problems := preload("editor/problems/problems.gd")
const RailDrawing := preload("editor/lines/rail_drawing.gd")
const Reseeding := preload("editor/changes/reseeding.gd")
const Session := preload("editor/session.gd")
const Shortcuts := preload("editor/shortcuts.gd")
const SidePanel := preload("editor/palettes/side_panel.gd")
const SideView := preload("editor/lines/side_view.gd")
const Storage := preload("editor/changes/storage.gd")
const ToolStrip := preload("editor/brushes/tool_strip.gd")
const TopBar := preload("editor/menus/top_bar.gd")
const ViewCamera := preload("editor/view_camera.gd")
const ViewFrame := preload("editor/views/view_frame.gd")
const WorkView := preload("editor/brushes/work_view.gd")
const ADD_TERRAIN := "Add Terrain"

var session: Session
var laying: Laying
var problems: Problems

var _storage: Storage
var _input: BrushInput
var _overlay: Overlay
var _rail_drawing: RailDrawing
var _gizmos: Gizmos
var _inspector: Inspector
var _side_view: SideView
var _packed_imports: PackedImports
var _top_bar: TopBar
var _frame: ViewFrame
var _reseeding: Reseeding


func _enter_tree() -> void:
	Shortcuts.register()
	_storage = Storage.new()
	add_child(_storage)
	session = Session.new(get_undo_redo(), _storage)
	add_child(session)
	session.add_child(WorkView.new(session))
	session.add_child(LibraryWatch.new())
	_input = BrushInput.new(session)
	problems = Problems.new(session)
	session.add_child(problems)
	_overlay = Overlay.new(session, problems)
	laying = Laying.new(session, _overlay.pointer)
	_rail_drawing = RailDrawing.new(session)
	_gizmos = Gizmos.new(session)
	_inspector = Inspector.new(session)
	_side_view = SideView.new(session)
	_top_bar = TopBar.new(session, problems)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _top_bar)
	_frame = _make_frame()
	ViewCamera.views().add_child(_frame)
	add_tool_menu_item(ADD_TERRAIN, PresetEdits.add_terrain.bind(session.edits))
	add_node_3d_gizmo_plugin(_gizmos)
	add_inspector_plugin(_inspector)
	_reseeding = Reseeding.new(session.edits)
	add_undo_redo_inspector_hook_callback(_reseeding.follow)
	_packed_imports = PackedImports.new()
	add_export_plugin(_packed_imports)
	add_control_to_bottom_panel(_side_view, "Rail Profile")
	_top_bar.side_view_requested.connect(make_bottom_panel_item_visible.bind(_side_view))
	scene_saved.connect(_storage.ask_about_conflicts.unbind(1))
	scene_closed.connect(_storage.close_scene)
	scene_changed.connect(session.follow_selection.unbind(1))
	for source: Signal in [session.changed, session.rebuilt, session.view_covered, problems.changed]:
		source.connect(update_overlays)
	set_input_event_forwarding_always_enabled()
	set_force_draw_over_forwarding_enabled()
	session.follow_selection()


func _exit_tree() -> void:
	remove_control_from_bottom_panel(_side_view)
	remove_export_plugin(_packed_imports)
	remove_undo_redo_inspector_hook_callback(_reseeding.follow)
	remove_inspector_plugin(_inspector)
	# This has the inspector drop our editors.
	if EditorInterface.get_inspector().get_edited_object():
		EditorInterface.get_inspector().get_edited_object().notify_property_list_changed()
	remove_node_3d_gizmo_plugin(_gizmos)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _top_bar)
	remove_tool_menu_item(ADD_TERRAIN)
	laying = null
	for node: Node in [_top_bar, _frame, _side_view, session, _storage]:
		node.free()


func _get_unsaved_status(for_scene: String) -> String:
	return TerrainStorage._describe_unsaved(for_scene)


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	if event is InputEventMouse and event.position == ViewCamera.NOWHERE:
		return AFTER_GUI_INPUT_PASS
	if not session.is_painting():
		if event is InputEventMouseButton and event.is_pressed() and event.button_index == MOUSE_BUTTON_LEFT:
			_overlay.aim(camera, event.position)
			_rail_drawing.watch_click(_overlay.ground_point)
		return AFTER_GUI_INPUT_PASS
	if event is InputEventMouse:
		_overlay.aim(camera, event.position)
	update_overlays()
	if not laying.handle(event) and not _input.handle(event, _overlay.ground_point):
		return AFTER_GUI_INPUT_PASS
	# Or a key would go on to the editor's own shortcuts.
	get_viewport().set_input_as_handled()
	return AFTER_GUI_INPUT_STOP


func _forward_3d_force_draw_over_viewport(surface: Control) -> void:
	_overlay.draw(surface)
	if _overlay.is_aimed_at(surface):
		laying.draw(surface)


func _make_frame() -> ViewFrame:
	var map := MapCanvas.new(session)
	map.name = "LargeMap"
	session.changed.connect(func() -> void: map.visible = session.shows_map and session.is_painting())
	var chooser := Chooser.new(session)
	_top_bar.chooser_requested.connect(chooser.offer)
	chooser.heightmap_requested.connect(_top_bar.files.ask_for_heightmap)
	_top_bar.files.heightmap_imported.connect(chooser.finish_import)
	_top_bar.files.heightmap_cancelled.connect(chooser.forget_import)
	var panel := SidePanel.new(session, problems)
	return ViewFrame.new(session, map, ToolStrip.new(session), panel, _make_bottom_bars(), chooser)


## At most one of these shows.
func _make_bottom_bars() -> Control:
	var bars := VBoxContainer.new()
	for bar: Control in [BrushBar.new(session), LayingBar.new(session, laying.choices)]:
		bars.add_child(bar)
	session.changed.connect(func() -> void: bars.visible = session.tool != null and session.is_painting())
	return bars
