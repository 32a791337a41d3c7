@tool
extends RefCounted
## What is drawn over the 3D view: the brush, the readout under the cursor, and the overlay's legend.

const Cursor := preload("../brushes/cursor.gd")
const Legend := preload("legend.gd")
const Marks := preload("marks.gd")
const Pointer := preload("pointer.gd")
const Problems := preload("../problems/problems.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const Tools := preload("../tools.gd")
const ViewCamera := preload("../view_camera.gd")
## No more stations than this are named in one view.
const MOST_NAMES := 40

var pointer := Pointer.new()

var _session: Session
var _problems: Problems
var _legend := Legend.new()


func _init(session: Session, problems: Problems) -> void:
	_session = session
	_problems = problems


func aim(camera: Camera3D, mouse: Vector2) -> void:
	pointer.camera = camera
	pointer.mouse = mouse


## Where the mouse puts the brush, or with none the ground under it. Infinite when it is on neither.
func ground_point() -> Vector3:
	if _session.is_painting() and _session.tool and _session.tool.mode != Tools.NO_MODE:
		return _session.painter.aim(pointer.origin(), pointer.direction())
	return pointer.ground(_session.terrain)


## Whether the mouse is over the view that a surface belongs to.
func is_aimed_at(surface: Control) -> bool:
	return pointer.is_in_view() and surface.get_parent().is_ancestor_of(pointer.camera)


func draw(surface: Control) -> void:
	if not _session.has_terrain():
		return
	_legend.draw(surface, _session)
	var camera := _camera_of(surface)
	if camera:
		_mark_problem(surface, camera)
		_name_stations(surface, camera)
	if not surface.mouse_exited.is_connected(_on_mouse_exited):
		surface.mouse_exited.connect(_on_mouse_exited.bind(surface))
	var point := ground_point() if is_aimed_at(surface) and _session.is_painting() else Vector3.INF
	if not point.is_finite():
		return
	if _session.has_brush():
		Cursor.draw(surface, _session, point, pointer.project)
	var corner := Vector2(Style.scaled(12), surface.size.y - Style.scaled(12)) + _session.covered * Vector2(1, -1)
	Style.draw_text(surface, corner, readout(point))


func readout(point: Vector3) -> String:
	var terrain := _session.terrain
	var parts: Array[String] = ["Height %.1f m" % point.y, "Slope %.0f°" % terrain.get_slope(point)]
	if terrain.get_slope_limit(point) < 90.0:
		parts[1] += " of %.0f°" % terrain.get_slope_limit(point)
	parts.append(_session.palette().biome_name(maxi(terrain.get_biome_id(point), 0)))
	var distances := {"Rail": terrain.get_rail_distance(point), "Station": terrain.get_station_distance(point)}
	for title: String in distances:
		if is_finite(distances[title]):
			parts.append("%s %.0f m" % [title, distances[title]])
	return "    ".join(parts)


## Returns the camera of the view that a surface belongs to.
func _camera_of(surface: Control) -> Camera3D:
	for view: int in ViewCamera.VIEWS:
		var camera := EditorInterface.get_editor_viewport_3d(view).get_camera_3d()
		if surface.get_parent().is_ancestor_of(camera):
			return camera
	return null


func _place_in(camera: Camera3D, point: Vector3) -> Vector2:
	var view := Pointer.new()
	view.camera = camera
	return view.project(point)


## Rings the place of the chosen problem.
func _mark_problem(surface: Control, camera: Camera3D) -> void:
	var problem := _problems.chosen
	if _problems.has_place(problem) and not camera.is_position_behind(problem.position):
		var place := _place_in(camera, problem.position)
		Marks.ring(surface, place, Marks.BAD if problem.severity == "error" else Marks.HOT)
		Style.draw_text(surface, place - Vector2(0, Style.scaled(20)), problem.title, true)


## Writes each station's name under it, while the Line or the Station tool is in hand.
func _name_stations(surface: Control, camera: Camera3D) -> void:
	if not (_session.is_painting() and _session.tool and _session.tool.group in ["line", "station"]):
		return
	var count := 0
	for path: NodePath in _session.terrain.station_paths:
		var station := _session.terrain.get_node_or_null(path) as Node3D
		if station and camera.is_position_in_frustum(station.global_position):
			var place := _place_in(camera, station.global_position)
			Style.draw_text(surface, place + Vector2(0, Style.scaled(26)), station.name, true)
			count += 1
		if count == MOST_NAMES:
			return


func _on_mouse_exited(surface: Control) -> void:
	pointer.camera = null
	surface.queue_redraw()
