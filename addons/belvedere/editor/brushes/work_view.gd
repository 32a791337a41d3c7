@tool
extends Node
## Readies the 3D views for work: it hides the move handles from a brush, lights a headlamp underground, and clears the
## fog from orthogonal views, whose cameras stand kilometres back.

const Session := preload("../session.gd")
const ViewCamera := preload("../view_camera.gd")
## The editor draws each view's handles on a layer of their own, from this bit up.
const FIRST_HANDLE_BIT := 27

var _session: Session
var _lamp := OmniLight3D.new()
## A copy of the scene's environment without its fog, while a view is using it.
var _clear_air: Environment


func _init(session: Session) -> void:
	_session = session
	_lamp.omni_range = 80.0
	_lamp.omni_attenuation = 0.3
	_lamp.light_specular = 0.0
	_camera(0).add_child(_lamp)


func _process(_delta: float) -> void:
	var has_brush := _session.is_painting() and _session.tool != null
	_show_handles(not has_brush)
	_clear_fog(_session.has_terrain())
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
