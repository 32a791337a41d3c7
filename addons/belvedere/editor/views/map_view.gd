@tool
extends VBoxContainer
## Control layers seen from above, with the rails and stations on them. It takes the viewport's brushes.

const BrushBar := preload("../brushes/brush_bar.gd")
const BrushInput := preload("../brushes/brush_input.gd")
const Cursor := preload("../brushes/cursor.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const ToolStrip := preload("../brushes/tool_strip.gd")
const SHADER := preload("../../shaders/map.gdshader")
const TEXELS := 256

var _session: Session
var _layers: TerrainControlLayers
var _input: BrushInput
var _picture := ColorRect.new()
var _canvas := Control.new()
var _frame := AspectRatioContainer.new()
var _tools := VBoxContainer.new()
var _notice: Label
var _mouse := Vector2.INF
var _stale := true


func _init(session: Session, layers: TerrainControlLayers) -> void:
	_session = session
	_layers = layers
	_input = BrushInput.new(session)
	name = "TerrainMap"
	_notice = Style.label(self, "To paint here, select a terrain that has these layers.", true)
	_notice.autowrap_mode = TextServer.AUTOWRAP_WORD
	_picture.material = ShaderMaterial.new()
	_picture.material.shader = SHADER
	_canvas.name = "Canvas"
	_canvas.clip_contents = true
	_canvas.focus_mode = FOCUS_CLICK
	_canvas.draw.connect(_draw_features)
	_canvas.gui_input.connect(_on_input)
	_canvas.mouse_exited.connect(_on_mouse_exited)
	_frame.add_child(_picture)
	_frame.add_child(_canvas)
	_frame.custom_minimum_size.y = Style.scaled(240)
	for part: Control in [ToolStrip.new(session, false), _frame, BrushBar.new(session, false)]:
		_tools.add_child(part)
	add_child(_tools)
	session.changed.connect(_mark_stale)
	session.rebuilt.connect(_mark_stale)


func _process(_delta: float) -> void:
	if not (_stale and is_visible_in_tree()):
		return
	_stale = false
	_tools.visible = _is_ours() and _session.terrain.is_built()
	_notice.visible = not _is_ours()
	if _tools.visible:
		_fill_picture()
		_canvas.queue_redraw()


func _mark_stale() -> void:
	_stale = true


func _is_ours() -> bool:
	return _session.has_terrain() and _session.terrain.control_layers == _layers


func _fill_picture() -> void:
	var terrain := _session.terrain
	var step := maxi(1, maxi(terrain.resolution.x, terrain.resolution.y) / TEXELS)
	var group := _session.tool.group if _session.tool else ""
	var painted := (
		"slope_limit" if group == "slope_limit" else "mask:" + _session.mask_name(_session.painter.mask_index)
	)
	var shows_paint := group in ["slope_limit", "mask"] and painted in terrain.get_map_names()
	var maps := {"heights": "height", "ids": "biome_id", "paint": painted if shows_paint else "biome_id"}
	var material: ShaderMaterial = _picture.material
	for uniform: String in maps:
		material.set_shader_parameter(
			uniform, ImageTexture.create_from_image(terrain.get_map(maps[uniform], Rect2i(), step))
		)
	var palette := Image.create_empty(256, 1, false, Image.FORMAT_RGB8)
	for id: int in 256:
		palette.set_pixel(id, 0, _layers.get_biome_color(id))
	material.set_shader_parameter("palette", ImageTexture.create_from_image(palette))
	material.set_shader_parameter("extent", terrain.get_extent())
	material.set_shader_parameter(
		"paint_color", Color(Cursor.color_of(_session), 0.8) if shows_paint else Color.TRANSPARENT
	)
	material.set_shader_parameter("paint_range", Vector2(90, 30) if group == "slope_limit" else Vector2(0, 1))
	_frame.ratio = terrain.get_extent().aspect()


func _to_canvas(local: Vector3) -> Vector2:
	return (Vector2(local.x, local.z) / _session.terrain.get_extent() + Vector2(0.5, 0.5)) * _canvas.size


func _to_world(place: Vector2) -> Vector3:
	var flat := (place / _canvas.size - Vector2(0.5, 0.5)) * _session.terrain.get_extent()
	var point := _session.terrain.to_global(Vector3(flat.x, 0, flat.y))
	var height := _session.terrain.get_height(point)
	return point if is_nan(height) else Vector3(point.x, height, point.z)


func _draw_features() -> void:
	if not _is_ours():
		return
	var terrain := _session.terrain
	for index: int in terrain.rail_paths.size():
		var points: PackedVector3Array = terrain.get_rail_profile(index).get("points", [])
		var line := PackedVector2Array()
		for point: int in range(0, points.size(), 1 + points.size() / TEXELS) + [-1] if points else []:
			line.append(_to_canvas(points[point]))
		if line:
			_canvas.draw_polyline(line, Color(0.12, 0.1, 0.1), Style.scaled(2), true)
	for index: int in terrain.station_paths.size():
		var platform := terrain.get_station_platform(index)
		if platform:
			_canvas.draw_circle(_to_canvas(platform.position), Style.scaled(5), Color(0.12, 0.1, 0.1), true, -1, true)
			_canvas.draw_circle(_to_canvas(platform.position), Style.scaled(3), Color(1.0, 0.85, 0.4), true, -1, true)
	if _session.has_brush() and _mouse.is_finite():
		Cursor.draw(
			_canvas,
			_session,
			_to_world(_mouse),
			func(point: Vector3) -> Vector2: return _to_canvas(terrain.to_local(point))
		)


func _on_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = event.position
		_canvas.queue_redraw()
	var locate := func() -> Vector3: return _to_world(_mouse) if _mouse.is_finite() else Vector3.INF
	if _is_ours() and _input.handle(event, locate):
		_canvas.accept_event()


func _on_mouse_exited() -> void:
	_mouse = Vector2.INF
	_canvas.queue_redraw()
