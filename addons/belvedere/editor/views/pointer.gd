@tool
extends RefCounted
## Where the mouse is in a 3D view, and what lies under it. All places are in world space.

const Style := preload("../style.gd")
## A thing is under the mouse within this many pixels of it.
const REACH := 11.0
## A line can be picked up to this share further away than the ground under the mouse, as it is in a tunnel.
const INTO_GROUND := 0.15

var camera: Camera3D
var mouse: Vector2


func is_in_view() -> bool:
	return is_instance_valid(camera)


func origin() -> Vector3:
	return camera.project_ray_origin(mouse * _pixels_per_point())


func direction() -> Vector3:
	return camera.project_ray_normal(mouse * _pixels_per_point())


## Infinite when the mouse is off the terrain.
func ground(terrain: TerrainGenerator) -> Vector3:
	return terrain.raycast(origin(), direction()).get("position", Vector3.INF)


## Where the mouse is on the level plane at a height. Infinite when that is behind the camera, or out of its sight.
func on_level(height: float) -> Vector3:
	var hit: Variant = Plane(Vector3.UP, height).intersects_ray(origin(), direction())
	return hit if hit != null and origin().distance_to(hit) < camera.far else Vector3.INF


## The line under the mouse as `{index, point, direction}`, or nothing.
func line(terrain: TerrainGenerator, ignored: int = -1) -> Dictionary:
	var hit := ground(terrain)
	var length := origin().distance_to(hit) * (1.0 + INTO_GROUND) + 20.0 if hit.is_finite() else camera.far
	var end := origin() + direction() * length
	var radii := Vector2(metres_per_pixel(origin()), metres_per_pixel(end)) * Style.scaled(REACH)
	return TerrainAuthoring._pick_line(terrain, origin(), end, radii, ignored)


## The station whose platform is under the mouse, or null.
func station(terrain: TerrainGenerator) -> Node3D:
	var hit := ground(terrain)
	if not hit.is_finite():
		return null
	var index := TerrainAuthoring._pick_station(terrain, hit, metres_per_pixel(hit) * Style.scaled(REACH))
	var is_listed := index >= 0 and index < terrain.station_paths.size()
	return terrain.get_node_or_null(terrain.station_paths[index]) if is_listed else null


func is_on(point: Vector3) -> bool:
	return project(point).distance_to(mouse) <= Style.scaled(REACH)


## A point's place in the view. Infinite when it is behind the camera.
func project(point: Vector3) -> Vector2:
	if not point.is_finite() or camera.is_position_behind(point):
		return Vector2.INF
	return camera.unproject_position(point) / _pixels_per_point()


func metres_per_pixel(point: Vector3) -> float:
	var depth := maxf((point - camera.global_position).dot(-camera.global_basis.z), camera.near)
	var across := Vector2(100, 0) * _pixels_per_point()
	return camera.project_position(across, depth).distance_to(camera.project_position(Vector2.ZERO, depth)) / 100.0


## The view may be drawn at half resolution.
func _pixels_per_point() -> float:
	return 1.0 / camera.get_viewport().get_parent().stretch_shrink
