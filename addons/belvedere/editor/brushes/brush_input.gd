@tool
extends RefCounted
## Turns input events into strokes and brush settings, for the viewport and the inspector's map alike.
##
## The right and middle buttons, the plain wheel and anything with Alt are left to the editor.

const PropEdits := preload("../changes/prop_edits.gd")
const Session := preload("../session.gd")
const Shortcuts := preload("../shortcuts.gd")
const Tools := preload("../tools.gd")
const SIZE_STEP := 1.15
const OPACITY_STEP := 0.1
const TURN_STEP := 15.0

var _session: Session
## Whether the left button went down on a brush, even if its stroke was refused or cancelled.
var _held := false
var _pressure := 1.0


func _init(session: Session) -> void:
	_session = session


## `locate` gives the ground under a mouse event, or an infinite point. Returns whether the event was used.
func handle(event: InputEvent, locate: Callable) -> bool:
	if event is InputEventKey:
		return _handle_key(Shortcuts.pressed(event))
	if not _session.has_brush():
		return false
	if event is InputEventMouseButton:
		return _handle_button(event, locate)
	if event is InputEventMouseMotion:
		# A mouse reports no pressure, or else full pressure.
		_pressure = event.pressure if event.pressure > 0.0 else 1.0
		if _held and not event.button_mask & MOUSE_BUTTON_MASK_LEFT:
			_release()
		elif _held:
			_move_to(locate.call())
			return true
	return false


func _handle_button(event: InputEventMouseButton, locate: Callable) -> bool:
	var command := event.is_command_or_control_pressed()
	if event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		if event.pressed and (command or event.shift_pressed):
			_handle_key("larger_brush" if event.button_index == MOUSE_BUTTON_WHEEL_UP else "smaller_brush")
		return command or event.shift_pressed
	if event.button_index != MOUSE_BUTTON_LEFT:
		return false
	if not event.pressed:
		var was_held := _held
		_release()
		return was_held
	if event.alt_pressed or event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		return false
	_held = true
	var point: Vector3 = locate.call()
	if _session.picking:
		_pick(point)
	elif _session.tool.mode == Tools.NO_MODE:
		if point.is_finite():
			PropEdits.promote(_session.edits, _session.terrain, point, _session.painter.brush_size)
	else:
		_session.aim_at_layer()
		_session.strokes.begin_stroke(_session.painter, _session.tool, command, event.shift_pressed)
		_move_to(locate.call())
	return true


func _release() -> void:
	_held = false
	_session.strokes.end_stroke()


func _move_to(point: Vector3) -> void:
	_session.strokes.move_brush(point, _pressure)


func _handle_key(id: String) -> bool:
	# With the right button down, letters fly the editor's camera.
	if id.is_empty() or Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT):
		return false
	for group: Tools.Group in _session.groups:
		if group.id == id:
			_session.use_group(group)
			return true
	if _session.tool == null and id != "eyedropper":
		return false
	var painter := _session.painter
	match id:
		"eyedropper":
			_session.set_picking(not _session.picking)
		"cancel" when _session.strokes.is_stroking():
			_session.strokes.cancel_stroke()
		"cancel":
			_session.use(_session.tool if _session.picking else null)
		"smaller_brush", "larger_brush":
			var factor := SIZE_STEP if id == "larger_brush" else 1.0 / SIZE_STEP
			_session.set_option("brush_size", clampf(painter.brush_size * factor, 0.1, 5000.0))
		"less_opacity", "more_opacity":
			var step := OPACITY_STEP if id == "more_opacity" else -OPACITY_STEP
			_session.set_option("brush_opacity", clampf(snappedf(painter.brush_opacity + step, 0.01), 0.01, 1.0))
		"turn_stamp_left", "turn_stamp_right":
			var turned := painter.stamp_rotation_degrees + (TURN_STEP if id == "turn_stamp_left" else -TURN_STEP)
			_session.set_option("stamp_rotation_degrees", wrapf(turned, -180.0, 180.0))
	return true


func _pick(point: Vector3) -> void:
	var terrain := _session.terrain
	if not point.is_finite() or terrain.get_biome_id(point) < 0:
		return
	match _session.tool.group:
		"biome":
			_session.set_option("biome_id", terrain.get_biome_id(point))
		"slope_limit":
			var limit := terrain.get_slope_limit(point)
			_session.set_option(
				"slope_limit_degrees", snappedf(limit if limit < 90.0 else terrain.get_slope(point), 0.1)
			)
		"mask":
			var strongest := 0.0
			for index: int in terrain.control_layers.get_mask_indexes() if terrain.control_layers else []:
				var value := terrain.get_mask(_session.palette().mask_name(index), point)
				if value > strongest:
					strongest = value
					_session.set_option("mask_index", index)
		"texture":
			var slot := terrain.get_texture_index(point)
			if slot >= 0 and terrain.control_layers and slot < terrain.control_layers.textures.size():
				_session.set_option("texture_index", slot)
		"tint":
			_session.set_option("tint_color", Color(terrain.get_tint(point), 1.0))
			_session.set_option("tint_wetness", snappedf(terrain.get_tint(point).a, 0.01))
		"channel":
			var channel := _session.palette().channel_at(_session.painter.channel_index)
			if channel:
				_session.set_option("channel_value", terrain.get_channel(channel.resource_name, point))
		"sculpt", "level", "erode", "stamp":
			_session.set_option("target_height", snappedf(terrain.get_natural_height(point), 0.01))
	_session.set_picking(false)
