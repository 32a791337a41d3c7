extends Node3D
## The main scene of an exported game. It loads the demo in the background, reports on it, and quits.

const Report = preload("report.gd")
const DEMO = "res://demo/demo.tscn"


func _ready():
	ResourceLoader.load_threaded_request(DEMO)
	while ResourceLoader.load_threaded_get_status(DEMO) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await get_tree().process_frame
	var demo = Report.prepare(ResourceLoader.load_threaded_get(DEMO).instantiate())
	var terrain = demo.get_node("Terrain")
	terrain.collision_layer = 2
	add_child(demo)
	Report.write(demo)
	await get_tree().physics_frame
	for ray in Report.rays(terrain):
		var query = PhysicsRayQueryParameters3D.create(ray[0], ray[0] + ray[1] * 600, 2)
		var hit = get_world_3d().direct_space_state.intersect_ray(query).get("position", Vector3.INF)
		# Jolt rounds a heightfield's heights.
		if not hit.distance_to(terrain.raycast(ray[0], ray[1]).position) < 0.1:
			push_error("The collider is at %s on the ray %s." % [hit, ray])
	get_tree().quit()
