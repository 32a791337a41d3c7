extends Node3D
## The main scene of an exported game. It loads the demo in the background, reports on it, and quits.

const Report = preload("report.gd")
const DEMO = "res://addons/belvedere/demo/demo.tscn"


func _ready():
	ResourceLoader.load_threaded_request(DEMO)
	while ResourceLoader.load_threaded_get_status(DEMO) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await get_tree().process_frame
	var demo = Report.prepare(ResourceLoader.load_threaded_get(DEMO).instantiate())
	var terrain = demo.get_node("Terrain")
	terrain.collision_layer = 2
	add_child(demo)
	Report.write(demo)
	Report.write_imports(self)
	await get_tree().physics_frame
	for ray in Report.rays(terrain):
		var ground = terrain.raycast(ray[0], ray[1]).position
		# Jolt rounds a heightfield's heights.
		var margin = ray[1].normalized() * 0.1
		if not is_blocked(ground - margin, ground + margin):
			push_error("There is no collider at %s on the ray %s." % [ground, ray])
		if ray[1] != Vector3.DOWN and ray[1].y >= 0 and not is_blocked(ray[0], ground - margin):
			push_error("The tunnel has no lining before %s on the ray %s." % [ground, ray])
	get_tree().quit()


func is_blocked(from, to):
	return not (
		get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to, 2)).is_empty()
	)
