@tool
extends Control
## The terrain from above, with its water, lines and stations. It takes the 3D view's brushes.
##
## The wheel zooms, and the middle or the right button pans. Only the part that is in view is read, at the detail shown.

const BrushInput := preload("../brushes/brush_input.gd")
const Cursor := preload("../brushes/cursor.gd")
const Marks := preload("marks.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const SHADER := preload("../../shaders/map.gdshader")
## The most texels across the picture, at rest and during a stroke.
const TEXELS := 768
const TEXELS_IN_A_STROKE := 256
const ZOOM_STEP := 1.25
## It zooms in until this many cells fill the view.
const FEWEST_CELLS := 16.0
const LINE_POINTS := 1000
const ROOM_FOR_HINT := 480.0
const INK := Color(0.12, 0.1, 0.1)
const STATION := Color(1.0, 0.85, 0.4)

var _session: Session
var _input: BrushInput
var _picture := ColorRect.new()
var _marks := Control.new()
## 1 shows the whole terrain.
var _zoom := 1.0
## The terrain's local X and Z at the middle of the view.
var _centre := Vector2.ZERO
## The part of the terrain that the picture holds, in its local X and Z.
var _pictured := Rect2()
## The terrain and the extent that the zoom was set for.
var _zoomed_for := []
var _mouse := Vector2.INF
var _is_stale := true


func _init(session: Session) -> void:
	_session = session
	_input = BrushInput.new(session)
	name = "Canvas"
	clip_contents = true
	focus_mode = FOCUS_CLICK
	mouse_force_pass_scroll_events = false
	_picture.material = ShaderMaterial.new()
	_picture.material.shader = SHADER
	for layer: Control in [_picture, _marks]:
		layer.mouse_filter = MOUSE_FILTER_IGNORE
		add_child(layer)
	_marks.draw.connect(_draw_marks)
	gui_input.connect(_on_input)
	mouse_exited.connect(_on_mouse_exited)
	for source: Signal in [session.changed, session.rebuilt, resized, visibility_changed]:
		source.connect(_mark_stale)


func _process(_delta: float) -> void:
	if _is_stale and is_visible_in_tree() and _has_ground():
		_is_stale = false
		_fill_picture()
		_marks.queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Style.color("dark_color_2"))


func _mark_stale() -> void:
	_is_stale = true


func _has_ground() -> bool:
	return _session.has_terrain() and _session.terrain.is_built() and size.x > 0.0 and size.y > 0.0


func _pixels_per_metre() -> float:
	var fitted := size / _session.terrain.get_extent()
	return minf(fitted.x, fitted.y) * _zoom


func _to_canvas(flat: Vector2) -> Vector2:
	return (flat - _centre) * _pixels_per_metre() + size / 2.0


func _to_flat(place: Vector2) -> Vector2:
	return (place - size / 2.0) / _pixels_per_metre() + _centre


func _project(local: Vector3) -> Vector2:
	return _to_canvas(Vector2(local.x, local.z))


func _to_world(place: Vector2) -> Vector3:
	var flat := _to_flat(place)
	var point := _session.terrain.to_global(Vector3(flat.x, 0, flat.y))
	var height := _session.terrain.get_height(point)
	return point if is_nan(height) else Vector3(point.x, height, point.z)


func _fill_picture() -> void:
	var terrain := _session.terrain
	var half := terrain.get_extent() / 2.0
	if _zoomed_for != [terrain.get_instance_id(), half]:
		_zoomed_for = [terrain.get_instance_id(), half]
		_zoom = 1.0
		_centre = Vector2.ZERO
	_centre = _centre.clamp(-half, half)
	var first := Vector2i(((_to_flat(Vector2.ZERO) + half) / terrain.cell_size).floor()).maxi(0)
	var last := Vector2i(((_to_flat(size) + half) / terrain.cell_size).ceil()).min(terrain.resolution - Vector2i.ONE)
	var texels := mini(TEXELS_IN_A_STROKE if _session.strokes.is_stroking() else TEXELS, int(maxf(size.x, size.y)) + 1)
	var step := maxi(ceili(maxi(last.x - first.x, last.y - first.y) / float(texels)), 1)
	# Keeping to the same samples stops the picture from shimmering as it is panned.
	first -= first % step
	var region := Rect2i(first, last - first + Vector2i.ONE)
	var heights := terrain.get_map("height", region, step)
	if heights == null:
		return
	var cells := (heights.get_size() - Vector2i.ONE) * step
	_pictured = Rect2(Vector2(first) * terrain.cell_size - half, Vector2(cells) * terrain.cell_size)
	_picture.position = _to_canvas(_pictured.position)
	_picture.size = _pictured.size * _pixels_per_metre()
	var images: Dictionary[String, Image] = {
		"heights": heights,
		"water_depths": terrain.get_map("water_depth", region, step),
		"colors": terrain.get_color_map(region, step),
	}
	_add_paint(images, region, step)
	_picture.material.set_shader_parameter("extent", _pictured.size)
	for uniform: String in images:
		_picture.material.set_shader_parameter(uniform, ImageTexture.create_from_image(images[uniform]))


## Shows the biomes, the mask or the slope limit over the ground's own colour, while that is being painted.
func _add_paint(images: Dictionary[String, Image], region: Rect2i, step: int) -> void:
	var terrain := _session.terrain
	var group := _session.tool.group if _session.tool else ""
	var painted := (
		group if group == "slope_limit" else "mask:" + _session.palette().mask_name(_session.painter.mask_index)
	)
	var shows_paint := group in ["slope_limit", "mask"] and painted in terrain.get_map_names()
	if shows_paint:
		images.paint = terrain.get_map(painted, region, step)
	if group == "biome":
		images.ids = terrain.get_map("biome_id", region, step)
		images.palette = Image.create_empty(256, 1, false, Image.FORMAT_RGB8)
		for id: int in TerrainAuthoring._get_biome_ids(terrain.control_layers):
			images.palette.set_pixel(id, 0, _session.palette().biome_color(id))
	var shading: ShaderMaterial = _picture.material
	shading.set_shader_parameter("shows_biomes", group == "biome")
	shading.set_shader_parameter(
		"paint_color", Color(Cursor.color_of(_session), 0.8) if shows_paint else Color.TRANSPARENT
	)
	shading.set_shader_parameter("paint_range", Vector2(90, 30) if group == "slope_limit" else Vector2(0, 1))


func _draw_marks() -> void:
	if not _has_ground():
		return
	var terrain := _session.terrain
	for index: int in terrain.rail_paths.size():
		var points: PackedVector3Array = terrain.get_rail_profile(index).get("points", [])
		var line := PackedVector2Array()
		for point: int in range(0, points.size(), 1 + points.size() / LINE_POINTS) + [-1] if points else []:
			line.append(_project(points[point]))
		if line:
			_marks.draw_polyline(line, INK, Style.scaled(2), true)
	for index: int in terrain.station_paths.size():
		var platform := terrain.get_station_platform(index)
		if platform:
			Marks.handle(_marks, _project(platform.position), false, 4.0, STATION)
	var caption := "%.0f m across" % minf(size.x / _pixels_per_metre(), terrain.get_extent().x)
	if size.x > Style.scaled(ROOM_FOR_HINT):
		caption += ". The wheel zooms, and the right button pans."
	Style.draw_text(_marks, Vector2(size.x / 2.0, Style.scaled(20)), caption, true)
	if _session.has_brush() and _mouse.is_finite():
		var project := func(point: Vector3) -> Vector2: return _project(terrain.to_local(point))
		Cursor.draw(_marks, _session, _to_world(_mouse), project)


func _on_input(event: InputEvent) -> void:
	if not _has_ground():
		return
	if event is InputEventMouse:
		_mouse = event.position
		_marks.queue_redraw()
	var locate := func() -> Vector3: return _to_world(_mouse) if _mouse.is_finite() else Vector3.INF
	if _input.handle(event, locate) or _navigate(event):
		accept_event()
	if event is InputEventMouseButton and not event.pressed:
		_mark_stale()


func _navigate(event: InputEvent) -> bool:
	if event is InputEventMouseButton and event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		if event.pressed:
			_zoom_about(event.position, ZOOM_STEP if event.button_index == MOUSE_BUTTON_WHEEL_UP else 1.0 / ZOOM_STEP)
	elif event is InputEventMagnifyGesture:
		_zoom_about(event.position, event.factor)
	elif event is InputEventPanGesture:
		_centre += event.delta * Style.scaled(8) / _pixels_per_metre()
	elif event is InputEventMouseMotion and event.button_mask & (MOUSE_BUTTON_MASK_MIDDLE | MOUSE_BUTTON_MASK_RIGHT):
		_centre -= event.relative / _pixels_per_metre()
	else:
		return false
	_mark_stale()
	return true


func _zoom_about(place: Vector2, factor: float) -> void:
	var resolution := _session.terrain.resolution
	var held := _to_flat(place)
	_zoom = clampf(_zoom * factor, 1.0, maxf(maxi(resolution.x, resolution.y) / FEWEST_CELLS, 1.0))
	_centre = Vector2.ZERO if _zoom == 1.0 else _centre + held - _to_flat(place)


func _on_mouse_exited() -> void:
	_mouse = Vector2.INF
	_marks.queue_redraw()
