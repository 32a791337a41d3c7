@tool
extends VBoxContainer
## The selected rail seen from the side: the solved line against the land, with its grades, spans and volumes.
## Dragging the line up or down pins its height, and dragging along it forces a stretch to be of a kind.

const HeightPins := preload("height_pins.gd")
const NodeValues := preload("node_values.gd")
const RadiusBand := preload("radius_band.gd")
const Session := preload("../session.gd")
const SpanMenu := preload("span_menu.gd")
const Style := preload("../style.gd")
const CUT := Color(0.9, 0.4, 0.3, 0.6)
const FILL := Color(0.35, 0.6, 0.95, 0.6)
const LAND := Color(0.5, 0.5, 0.45, 0.35)
## The height of the strip that shows the radius, in pixels.
const BAND := 26.0

var _session: Session
var _rails := OptionButton.new()
var _summary: Label
var _write: Button
var _plot := Control.new()
var _profile := {}
var _spans: Array[Dictionary] = []
## The metres along the line of each stop, by its name.
var _stops: Dictionary[String, float] = {}
var _span_menu: SpanMenu
## The offsets at which a drag began and has arrived, or infinite.
var _dragged := Vector2.INF
var _pins := HeightPins.new()
## Where the button went down on the line, until the drag shows which way it goes. Otherwise infinite.
var _pressed_on_line := Vector2.INF
## The lowest and the highest height in view. They stay while a pin is dragged.
var _range: Vector2
var _index := 0
## The selection that the rail was last chosen by.
var _followed: Array[Node] = []
## From metres along the line and metres of height to pixels.
var _to_plot: Transform2D


func _init(session: Session) -> void:
	_session = session
	name = "RailProfile"
	var header := HBoxContainer.new()
	add_child(header)
	header.add_child(_rails)
	_rails.item_selected.connect(_on_rail_chosen)
	_summary = Style.label(header, "")
	_summary.size_flags_horizontal = SIZE_EXPAND_FILL
	_summary.clip_text = true
	var tooltip := "Replace the Path3D's curve with the solved line, to go on editing that."
	_write = Style.button(
		header, "Curve3D", tooltip, func() -> void: _session.edits.write_back(_session.terrain, _index)
	)
	_write.name = "WriteBack"
	_write.text = "Write Back to Path3D"
	_plot.custom_minimum_size.y = Style.scaled(190)
	_plot.size_flags_vertical = SIZE_EXPAND_FILL
	_plot.clip_contents = true
	_plot.draw.connect(_draw_plot)
	_plot.name = "Plot"
	_plot.gui_input.connect(_on_plot_input)
	_plot.mouse_exited.connect(_plot.queue_redraw)
	add_child(_plot)
	_span_menu = SpanMenu.new(session)
	_span_menu.popup_hide.connect(_drop_drag)
	add_child(_span_menu)
	for source: Signal in [session.changed, session.rebuilt, visibility_changed]:
		source.connect(_refresh)
	session.rail_edited.connect(func(rail: Path3D) -> void: _index = session.terrain.get_rail_index(rail))


func _on_rail_chosen(index: int) -> void:
	_index = index
	_show()


func _on_plot_input(event: InputEvent) -> void:
	_plot.queue_redraw()
	if _profile.is_empty() or not event is InputEventMouse or _work_pins(event):
		return
	var offset := clampf(roundf((_to_plot.affine_inverse() * event.position).x), 0.0, ceilf(_profile.offsets[-1]))
	var is_left: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	_dragged = Vector2(offset if is_left and event.pressed else _dragged.x, offset)
	if not is_left or event.pressed or not _dragged.is_finite():
		return
	# A click stands for the whole span under it.
	if absf(_dragged.x - offset) * _to_plot.x.x < Style.scaled(3):
		_dragged = Vector2(_span_at(offset).start, _span_at(offset).end)
	var stretch := Vector2(minf(_dragged.x, _dragged.y), maxf(_dragged.x, _dragged.y))
	_span_menu.ask(_first_stub(), stretch, _plot.get_screen_position() + event.position)


## Returns whether the event went to a pin.
func _work_pins(event: InputEventMouse) -> bool:
	var is_left: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	var pin := _pins.find(_to_plot, event.position)
	if is_left and event.is_pressed() and pin >= 0:
		if event.is_command_or_control_pressed():
			_pins.remove(_session.edits, pin)
		else:
			_pins.grab(pin)
		return true
	if is_left:
		_pressed_on_line = event.position if event.is_pressed() and _is_on_line(event.position) else Vector2.INF
	var moved := (event.position - _pressed_on_line).abs()
	if moved.is_finite() and moved.length() > Style.scaled(4):
		var index := _index_at(_pressed_on_line.x)
		_pressed_on_line = Vector2.INF
		if moved.y > moved.x and _first_stub():
			_pins.grab_new(_profile.offsets[index], _profile.points[index])
			_drop_drag()
	if not _pins.is_dragging():
		return false
	if is_left and not event.is_pressed():
		_pins.drop(_session.edits)
	elif event is InputEventMouseMotion:
		_pins.drag_to((_to_plot.affine_inverse() * event.position).y)
	return true


func _is_on_line(place: Vector2) -> bool:
	return absf(_line_at(_index_at(place.x)).y - place.y) <= Style.scaled(HeightPins.REACH)


## The point of the line that is drawn at an X.
func _index_at(x: float) -> int:
	var offsets: PackedFloat32Array = _profile.offsets
	return mini(offsets.bsearch((_to_plot.affine_inverse() * Vector2(x, 0)).x), offsets.size() - 1)


func _drop_drag() -> void:
	_dragged = Vector2.INF
	_plot.queue_redraw()


## The rail whose settings the line has.
func _first_stub() -> Node:
	var paths := _session.terrain.rail_paths if _session.has_terrain() else ([] as Array[NodePath])
	return _session.terrain.get_node_or_null(paths[_profile.rails[0]]) if _profile.rails[0] < paths.size() else null


func _span_at(offset: float) -> Dictionary:
	return _spans[_spans.find_custom(func(span: Dictionary) -> bool: return offset < span.end)]


func _refresh() -> void:
	if not is_visible_in_tree():
		return
	var selected := EditorInterface.get_selection().get_selected_nodes()
	_rails.clear()
	for path: NodePath in _session.terrain.rail_paths if _session.has_terrain() else []:
		var node := _session.terrain.get_node_or_null(path)
		_rails.add_item(str(path).replace("../", ""))
		if node in selected and selected != _followed:
			_index = _rails.item_count - 1
	_followed = selected
	_index = clampi(_index, 0, maxi(_rails.item_count - 1, 0))
	_rails.visible = _rails.item_count > 0
	if _rails.visible:
		_rails.select(_index)
	_show()


func _show() -> void:
	_profile = _session.terrain.get_rail_profile(_index) if _rails.visible else {}
	_write.disabled = _profile.is_empty() or _session.terrain.is_generating()
	_summary.text = "Lay a line with the Line tool, or select a Path3D and press Rail in the top bar."
	if _profile:
		_spans = _session.terrain.get_rail_spans(_index)
		_pins.read(_session.terrain, _first_stub())
		_stops = {}
		var offsets := NodeValues.stop_offsets(_session.terrain, _first_stub())
		for stop: Node3D in offsets:
			_stops[stop.name] = offsets[stop]
		var moved := _session.terrain.get_earthworks(_index)
		var figures := [_profile.offsets[-1], _profile.max_grade * 100, moved.cut_m3, moved.fill_m3]
		_summary.text = "%.0f m    Limit %.1f%%    Cut %.0f m³    Fill %.0f m³" % figures
		_summary.text += "    Tunnels %.0f m³" % moved.tunnel_m3 if moved.tunnel_m3 else ""
	_plot.queue_redraw()


func _draw_plot() -> void:
	if _profile.is_empty() or _plot.size.x < Style.scaled(100) or _plot.size.y < Style.scaled(80):
		return
	var points: PackedVector3Array = _profile.points
	var shown := range(0, points.size() - 1, maxi(1, int(points.size() * 2 / _plot.size.x))) + [points.size() - 1]
	var heights := (
		shown.map(func(i: int) -> float: return points[i].y) + shown.map(func(i: int) -> float: return _profile.land[i])
	)
	heights += _pins.heights()
	if not _pins.is_dragging():
		_range = Vector2(heights.min() - 2.0, heights.max() + 2.0)
	var low := _range.x
	var high := _range.y
	var area := Rect2(Vector2.ZERO, _plot.size).grow_individual(
		-Style.scaled(48), -Style.scaled(16), -8, -Style.scaled(22 + BAND)
	)
	var zoom := Vector2(area.size.x / _profile.offsets[-1], -area.size.y / (high - low))
	_to_plot = Transform2D(0.0, zoom, 0.0, Vector2(area.position.x, area.end.y - low * zoom.y))
	_draw_axes(area, low, high)
	for step: int in shown.size() - 1:
		_draw_step(shown[step], shown[step + 1], area)
	_draw_marks(area)
	_draw_stops(area)
	var labels := maxi(1, int(area.size.x / Style.scaled(110)))
	for label: int in labels:
		var index := int((label + 0.5) / labels * (points.size() - 1))
		Style.draw_text(_plot, _line_at(index) - Vector2(0, Style.scaled(14)), "%+.1f%%" % (_grade(index) * 100), true)
	RadiusBand.draw(
		_plot, _profile, Rect2(area.position.x, area.end.y + Style.scaled(4), area.size.x, Style.scaled(BAND))
	)
	_pins.draw(_plot, _to_plot)
	_draw_pointer(area)


func _draw_step(from: int, to: int, area: Rect2) -> void:
	var kind: String = _span_at(_profile.offsets[from]).kind
	var line: Array[Vector2] = [_line_at(from), _line_at(to)]
	var land: Array[Vector2] = [_land_at(from), _land_at(to)]
	var under: Array[Vector2] = [line[0].max(land[0]), line[1].max(land[1])]
	var floor_points: Array[Vector2] = [Vector2(line[1].x, area.end.y), Vector2(line[0].x, area.end.y)]
	_plot.draw_primitive((land if kind == "tunnel" else under) + floor_points, [LAND], [])
	if kind in Style.STRUCTURE_COLORS:
		var rise := Vector2(0, _profile.tunnel_size.y * _to_plot.y.y if kind == "tunnel" else Style.scaled(6))
		var color := Color(Style.STRUCTURE_COLORS[kind], 0.6)
		_plot.draw_primitive([line[0], line[1], line[1] + rise, line[0] + rise], [color], [])
	else:
		_plot.draw_primitive([line[0], line[1], land[1], land[0]], [CUT if land[0].y < line[0].y else FILL], [])
	_plot.draw_line(line[0], line[1], Style.grade_color(_grade(from), _profile.max_grade), Style.scaled(2), true)


## Names the tunnels and bridges, underlines what is forced, and shades what is being dragged over.
func _draw_marks(area: Rect2) -> void:
	var across := func(start: float, end: float) -> Rect2:
		return Rect2((_to_plot * Vector2(start, 0)).x, area.position.y, (end - start) * _to_plot.x.x, area.size.y)
	for span: Dictionary in _spans.filter(
		func(candidate: Dictionary) -> bool: return candidate.kind in Style.STRUCTURE_COLORS
	):
		var box: Rect2 = across.call(span.start, span.end)
		if box.size.x > Style.scaled(44):
			var place := Vector2(box.get_center().x, box.end.y - Style.scaled(7))
			Style.draw_text(_plot, place, span.kind.capitalize(), true)
	for span: Dictionary in TerrainAuthoring._get_forced_spans(_first_stub()):
		var box: Rect2 = across.call(span.start, span.end).intersection(area)
		var color: Color = Style.STRUCTURE_COLORS.get(str(span.kind), Color(CUT, 1.0))
		_plot.draw_line(Vector2(box.position.x, box.end.y), box.end, color, Style.scaled(4))
	if _dragged.is_finite():
		_plot.draw_rect(across.call(_dragged.x, _dragged.y).abs(), Color(Style.color("accent_color"), 0.25))


## Names each stop that the line runs through.
func _draw_stops(area: Rect2) -> void:
	for stop: String in _stops:
		var foot := _line_at(mini(_profile.offsets.bsearch(_stops[stop]), _profile.points.size() - 1))
		var inset := Style.scaled(5) * stop.length()
		var place := Vector2(
			clampf(foot.x, area.position.x + inset, area.end.x - inset), area.position.y + Style.scaled(14)
		)
		_plot.draw_dashed_line(foot, Vector2(foot.x, place.y + Style.scaled(4)), Style.STOP_COLOR)
		_plot.draw_circle(foot, Style.scaled(4), Style.STOP_COLOR)
		Style.draw_text(_plot, place, stop, true)


func _draw_axes(area: Rect2, low: float, high: float) -> void:
	var rise := _round_step((high - low) * Style.scaled(30) / area.size.y)
	for level: int in range(ceili(low / rise), floori(high / rise) + 1):
		var y := (_to_plot * Vector2(0, level * rise)).y
		_plot.draw_line(Vector2(area.position.x, y), Vector2(area.end.x, y), Color(Style.color("font_color"), 0.12))
		Style.draw_text(_plot, Vector2(2, y + Style.scaled(4)), "%.0f m" % (level * rise))
	var run := _round_step(_profile.offsets[-1] * Style.scaled(90) / area.size.x)
	for mark: int in floori(_profile.offsets[-1] / run) + 1:
		Style.draw_text(
			_plot, Vector2((_to_plot * Vector2(mark * run, 0)).x, _plot.size.y - 4), "%.0f m" % (mark * run), true
		)


func _draw_pointer(area: Rect2) -> void:
	var mouse := _plot.get_local_mouse_position()
	if not area.has_point(mouse):
		return
	var offsets: PackedFloat32Array = _profile.offsets
	var index := _index_at(mouse.x)
	var above: float = _profile.points[index].y - _profile.land[index]
	var parts: Array[String] = [
		"At %.0f m: height %.1f m" % [offsets[index], _profile.points[index].y],
		"grade %+.1f%%" % (_grade(index) * 100),
		RadiusBand.describe(_profile.curvatures[index]),
		_span_at(offsets[index]).kind,
		"%.1f m %s the land" % [absf(above), "above" if above > 0 else "below"],
	]
	var hint := "Click or drag to choose its kind."
	if _pins.is_dragging() or _pins.find(_to_plot, mouse) >= 0:
		hint = "Drag to move the pin. Ctrl-click to remove it."
	elif _is_on_line(mouse):
		hint = "Drag up or down to pin a height."
	_plot.draw_line(Vector2(mouse.x, area.position.y), Vector2(mouse.x, area.end.y), Style.color("accent_color"))
	Style.draw_text(_plot, Vector2(area.position.x, Style.scaled(12)), "%s. %s" % [", ".join(parts), hint])


## The first of 1, 2, 5, 10 and so on that is at least `least`.
func _round_step(least: float) -> float:
	var power := pow(10.0, floorf(log(maxf(least, 1.0)) / log(10.0)))
	return [power, power * 2, power * 5, power * 10].filter(func(step: float) -> bool: return step >= least)[0]


func _line_at(index: int) -> Vector2:
	return _to_plot * Vector2(_profile.offsets[index], _profile.points[index].y)


func _land_at(index: int) -> Vector2:
	return _to_plot * Vector2(_profile.offsets[index], _profile.land[index])


func _grade(index: int) -> float:
	index = mini(index, _profile.points.size() - 2)
	var step: Vector3 = _profile.points[index + 1] - _profile.points[index]
	return step.y / Vector2(step.x, step.z).length()
