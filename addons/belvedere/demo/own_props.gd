extends MultiMeshInstance3D
## A props system of your own, which needs nothing of the terrain but `get_map` and `sample_map`.
##
## It stands a marker post wherever the ground is level and 7 m from a line. Make it the terrain's child.

const STEP := 4

@onready var _terrain: TerrainGenerator = get_parent()


func _ready() -> void:
	_terrain.generated.connect(_place.unbind(1))


func _place() -> void:
	var distances := _terrain.get_map("open_rail_distance", Rect2i(), STEP)
	var places := PackedVector3Array()
	for z: int in distances.get_height():
		for x: int in distances.get_width():
			if absf(distances.get_pixel(x, z).r - 7.0) < 0.5:
				places.append(_terrain.sample_to_world(Vector2i(x, z) * STEP))
	var slopes := _terrain.sample_map("slope", places)
	var buffer := PackedFloat32Array()
	for index: int in places.size():
		if slopes[index] < 20.0:
			var at := to_local(places[index])
			buffer.append_array([1, 0, 0, at.x, 0, 1, 0, at.y, 0, 0, 1, at.z])
	var post := BoxMesh.new()
	post.size = Vector3(0.16, 2.0, 0.16)
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = post
	multimesh.instance_count = buffer.size() / 12
	multimesh.buffer = buffer
