extends Node
## Runs a train up and down its parent path, stopping at each station.

const LOCOMOTIVE := preload("models/locomotive.tscn")
const CARRIAGE := preload("models/carriage.tscn")
const CARS := 5
const CAR_LENGTH := 9.8
const TOP_SPEED := 14.0
const ACCELERATION := 2.0
const DWELL_SECONDS := 2.5

@export var terrain: TerrainGenerator
## Metres along the line, of the middle of the train.
@export var offset := 0.0

## The engine comes first.
var cars: Array[PathFollow3D] = []

var _stops: Array[float] = []
var _next_stop := 0
var _direction := 1
var _speed := 0.0
var _waiting := 0.0


func _ready() -> void:
	await terrain.generated
	for path: NodePath in terrain.station_paths:
		var station: Node3D = terrain.get_node(path)
		if station.get_meta("station_is_stop", true):
			_stops.append(terrain.get_rail_curve(0).get_closest_offset(station.position))
	_next_stop = mini(_stops.bsearch(offset), _stops.size() - 1)
	for index: int in CARS:
		cars.append(PathFollow3D.new())
		cars[index].loop = false
		cars[index].rotation_mode = PathFollow3D.ROTATION_XYZ
		add_sibling(cars[index])
		cars[index].add_child((LOCOMOTIVE if index == 0 else CARRIAGE).instantiate())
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
