@tool
extends Node
## Readies the 3D views for work: it hides the move handles from a brush, lights a headlamp underground, draws live
## navigation only while it is selected, and clears the fog from orthogonal views, whose cameras stand kilometres back.

const Session := preload("../session.gd")
const ViewCamera := preload("../view_camera.gd")
## The editor draws each view's handles on a layer of their own, from this bit up.
const FIRST_HANDLE_BIT := 27

var _session: Session
var _lamp := OmniLight3D.new()
## A copy of the scene's environment without its fog, while a view is using it.
var _clear_air: Environment
var _navigations: Array = []


func _init(session: Session) -> void:
	_session = session
	_lamp.omni_range = 80.0
	_lamp.omni_attenuation = 0.3
	_lamp.light_specular = 0.0
	_camera(0).add_child(_lamp)
	session.changed.connect(_find_navigations)


func _process(_delta: float) -> void:
	var has_brush := _session.is_painting() and _session.tool != null
	_show_handles(not has_brush)
	_clear_fog(_session.has_terrain())
	_show_navigation(EditorInterface.get_selection().get_selected_nodes())
	_lamp.visible = has_brush and ViewCamera.is_underground(_session.terrain)


func _exit_tree() -> void:
	_show_handles(true)
	_clear_fog(false)
	if is_instance_valid(_lamp):
		_lamp.queue_free()


func _show_handles(shown: bool) -> void:
	for view: int in ViewCamera.VIEWS:
		var bit := 1 << (FIRST_HANDLE_BIT + view)
		if (_camera(view).cull_mask & bit != 0) != shown:
			_camera(view).cull_mask ^= bit


func _find_navigations() -> void:
	_navigations = (
		_session.terrain.find_children("*", "TerrainNavigation", true, false) if _session.has_terrain() else []
	)


## The tiles are under an internal child, which is not saved. Hidden tiles still lead agents.
func _show_navigation(selected: Array[Node]) -> void:
	for navigation: Node in _navigations.filter(is_instance_valid):
		var tiles := navigation.get_node_or_null("Generated") as Node3D
		if tiles:
			tiles.visible = navigation in selected


func _clear_fog(is_wanted: bool) -> void:
	var air := _camera(0).get_world_3d().environment if _camera(0).is_inside_tree() else null
	var is_used := false
	for view: int in ViewCamera.VIEWS:
		var camera := _camera(view)
		var is_foggy := air != null and air.fog_enabled and camera.projection == Camera3D.PROJECTION_ORTHOGONAL
		if is_wanted and is_foggy and camera.environment == null:
			_clear_air = _clear_air if _clear_air else air.duplicate()
			_clear_air.fog_enabled = false
			camera.environment = _clear_air
		elif not (is_wanted and is_foggy) and camera.environment == _clear_air:
			camera.environment = null
		is_used = is_used or (_clear_air != null and camera.environment == _clear_air)
	if not is_used:
		_clear_air = null


func _camera(view: int) -> Camera3D:
	return EditorInterface.get_editor_viewport_3d(view).get_camera_3d()
