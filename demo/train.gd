extends Node
## Runs a train up and down its parent path, stopping at each station.

const Shapes := preload("shapes.gd")
const CARS := 4
const CAR_LENGTH := 10.0
const TOP_SPEED := 20.0
const ACCELERATION := 2.0
const DWELL_SECONDS := 2.5
const IRON := Color(0.1, 0.1, 0.11)

@export var terrain: TerrainGenerator

## The engine comes first.
var cars: Array[PathFollow3D] = []
## Metres along the line, of the middle of the train.
var offset := 0.0

var _stops: Array[float] = []
var _next_stop := 0
var _direction := 1
var _speed := 0.0
var _waiting := 0.0


func _ready() -> void:
	await terrain.generated
	for path: NodePath in terrain.station_paths:
		var station: Node3D = terrain.get_node(path)
		_stops.append(terrain.get_nearest_rail(station.global_position).offset)
	offset = _stops[0]
	for index: int in CARS:
		cars.append(PathFollow3D.new())
		cars[index].loop = false
		cars[index].rotation_mode = PathFollow3D.ROTATION_XYZ
		add_sibling(cars[index])
		_build_car(cars[index], index == 0)
	_place_cars()


func _process(delta: float) -> void:
	_waiting -= delta
	if cars.is_empty() or _waiting > 0.0:
		return
	var left := absf(_stops[_next_stop] - offset)
	_speed = minf(_speed + ACCELERATION * delta, minf(TOP_SPEED, sqrt(2.0 * ACCELERATION * left)))
	offset = move_toward(offset, _stops[_next_stop], _speed * delta)
	if left < 0.01:
		if _next_stop + _direction not in range(_stops.size()):
			_direction = -_direction
		_next_stop += _direction
		_waiting = DWELL_SECONDS
	_place_cars()


func _place_cars() -> void:
	for index: int in CARS:
		cars[index].progress = offset + ((CARS - 1) * 0.5 - index) * CAR_LENGTH


func _build_car(car: Node3D, is_engine: bool) -> void:
	Shapes.box(car, Vector3(2.4, 0.35, 9.6), Vector3(0, 1.3, 0), IRON)
	for z: float in [-3.4, -2.2, 2.2, 3.4]:
		Shapes.cylinder(car, Vector2(0.45, 1.6), Vector3(0, 0.91, z), IRON, Vector3.BACK)
	if is_engine:
		var green := Color(0.08, 0.3, 0.2)
		Shapes.cylinder(car, Vector2(0.95, 6.0), Vector3(0, 2.4, -1.4), green, Vector3.RIGHT)
		Shapes.cylinder(car, Vector2(0.3, 1.2), Vector3(0, 3.8, -3.6), IRON)
		Shapes.box(car, Vector3(2.5, 2.5, 2.8), Vector3(0, 2.7, 3.0), green)
		Shapes.box(car, Vector3(2.7, 0.2, 3.2), Vector3(0, 4.05, 3.0), IRON)
		return
	Shapes.box(car, Vector3(2.6, 2.3, 9.0), Vector3(0, 2.6, 0), Color(0.6, 0.14, 0.12))
	Shapes.box(car, Vector3(2.75, 0.25, 9.3), Vector3(0, 3.85, 0), Color(0.8, 0.78, 0.74))
	for window: int in 6:
		var at := Vector3(0, 2.95, window * 1.4 - 3.5)
		Shapes.box(car, Vector3(2.65, 0.8, 1.0), at, Color(0.75, 0.85, 0.9))
