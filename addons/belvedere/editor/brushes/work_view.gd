@tool
extends Node
## Readies the 3D views for the brush in hand: it hides the move handles, and lights a headlamp underground.

const Session := preload("../session.gd")
const ViewCamera := preload("../view_camera.gd")
const VIEWS := 4
## The editor draws each view's handles on a layer of their own, from this bit up.
const FIRST_HANDLE_BIT := 27

var _session: Session
var _lamp := OmniLight3D.new()


func _init(session: Session) -> void:
	_session = session
	_lamp.omni_range = 80.0
	_lamp.omni_attenuation = 0.3
	_lamp.light_specular = 0.0
	_camera(0).add_child(_lamp)


func _process(_delta: float) -> void:
	var has_brush := _session.is_painting() and _session.tool != null
	_show_handles(not has_brush)
	_lamp.visible = has_brush and ViewCamera.is_underground(_session.terrain)


func _exit_tree() -> void:
	_show_handles(true)
	if is_instance_valid(_lamp):
		_lamp.queue_free()


func _show_handles(shown: bool) -> void:
	for view: int in VIEWS:
		var bit := 1 << (FIRST_HANDLE_BIT + view)
		if (_camera(view).cull_mask & bit != 0) != shown:
			_camera(view).cull_mask ^= bit


func _camera(view: int) -> Camera3D:
	return EditorInterface.get_editor_viewport_3d(view).get_camera_3d()
