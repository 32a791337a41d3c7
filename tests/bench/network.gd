extends RefCounted
## The network scene: fitted lines of about 480 m that join end to end in a mesh, and as many pads.
## The terrain grows with the count, so that an edit has the same surroundings at any count.

const SPACING = 480

var terrain = TerrainGenerator.new()
var lines = []
var pads = []
var turn = 0


func _init(parent, count):
	var side = ceili(sqrt(count / 2.0) + 0.5)
	terrain.resolution = Vector2i.ONE * (side * 256 + 1)
	terrain.cell_size = 2
	terrain.max_height = 120
	terrain.noise_frequency = 1.0 / 1024
	terrain.collision_enabled = false
	terrain.auto_regenerate = false
	terrain.generate_on_ready = false
	terrain.rail_height_mode = TerrainGenerator.RAIL_HEIGHT_TERRAIN
	terrain.rail_max_grade = 0.04
	terrain.rail_tunnel_depth = 14
	terrain.rail_bridge_height = 8
	terrain.station_is_stop = false
	terrain.station_height_mode = TerrainGenerator.STATION_HEIGHT_TERRAIN
	parent.add_child(terrain)
	for node in side * side:
		var from = Vector2i(node % side, node / side)
		for step in [Vector2i.RIGHT, Vector2i.DOWN]:
			if lines.size() < count and (from + step)[step.max_axis_index()] < side:
				_add(place(from), place(from + step))


func place(node):
	var side = (terrain.resolution.x - 1) / 256
	var corner = 170 - side * SPACING / 2.0
	var shift = Vector3(sin(node.x * 2.1 + node.y), 0, cos(node.y * 1.7 + node.x)) * 60
	return Vector3(corner + SPACING * node.x, 0, corner + SPACING * node.y) + shift


func _add(from, to):
	var line = Path3D.new()
	line.curve = Curve3D.new()
	line.curve.add_point(from)
	line.curve.add_point(to)
	terrain.add_rail(line)
	lines.append(line)
	var pad = Node3D.new()
	pad.position = from.lerp(to, 0.5) + (to - from).normalized().cross(Vector3.UP) * 70
	terrain.add_station(pad)
	pads.append(pad)


## Each edit is of another node, so that the median is over many places.
func _next():
	turn += 1
	return turn * 37 % lines.size()


func move_pad():
	pads[_next()].position.x += 1
	terrain.generate()


func drag_point():
	var curve = lines[_next()].curve
	curve.set_point_position(1, curve.get_point_position(1) + Vector3(0.7, 0, 0.7))
	terrain.generate()


## A branch from a junction into the square beside it.
func preview():
	var from = lines[_next()].curve.get_point_position(0)
	var curve = Curve3D.new()
	curve.add_point(from)
	curve.add_point(from + Vector3(1, 0, 1).normalized() * 500)
	terrain.preview_rail(curve)
