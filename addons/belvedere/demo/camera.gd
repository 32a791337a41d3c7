extends Camera3D
## Flies with WASD, Q and E, and looks around with the right button. C rides behind the train.

const Train := preload("train.gd")
const SPEED := 60.0
const RADIANS_PER_PIXEL := 0.003
const CLEARANCE := 1.5

@export var terrain: TerrainGenerator
@export var train: Train

var riding := false


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		riding = false
		rotation.y -= event.relative.x * RADIANS_PER_PIXEL
		rotation.x = clampf(rotation.x - event.relative.y * RADIANS_PER_PIXEL, -1.5, 1.5)
	elif event is InputEventKey and event.is_pressed() and not event.is_echo():
		if event.keycode == KEY_C:
			riding = not riding
		elif event.keycode == KEY_V:
			var modes := TerrainGenerator.PREVIEW_CHANNEL
			terrain.biome_preview_mode = (terrain.biome_preview_mode + 1) % modes


func _process(delta: float) -> void:
	var wish := Vector3(_axis(KEY_A, KEY_D), _axis(KEY_Q, KEY_E), _axis(KEY_W, KEY_S))
	riding = riding and wish == Vector3.ZERO
	if riding and not train.cars.is_empty():
		var seat := train.cars[-1].to_global(Vector3(0, 5.2, 13))
		position = position.lerp(seat, 1.0 - exp(-4.0 * delta))
		look_at(train.cars[0].global_position + Vector3.UP * 3.0)
	_fly(basis * wish * SPEED * delta * (4.0 if Input.is_key_pressed(KEY_SHIFT) else 1.0))


## Slides along the ground, and along the walls of caves and tunnels.
func _fly(step: Vector3) -> void:
	for attempt: int in 3:
		var hit := terrain.raycast(position, step)
		if hit.is_empty() or hit.distance > step.length() + CLEARANCE or hit.normal.dot(step) > -0.001:
			position += step
			return
		step = step.slide(hit.normal)


func _axis(back: Key, forward: Key) -> float:
	return float(Input.is_physical_key_pressed(forward)) - float(Input.is_physical_key_pressed(back))
