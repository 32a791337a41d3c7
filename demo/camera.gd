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
		var seat := train.cars[-1].to_global(Vector3(4, 8, 14))
		position = position.lerp(seat, 1.0 - exp(-4.0 * delta))
		look_at(train.cars[0].global_position + Vector3.UP * 3.0)
	position += basis * wish * SPEED * delta * (4.0 if Input.is_key_pressed(KEY_SHIFT) else 1.0)
	var ground := terrain.get_height(position)
	if not is_nan(ground):
		position.y = maxf(position.y, ground + CLEARANCE)


func _axis(back: Key, forward: Key) -> float:
	return float(Input.is_physical_key_pressed(forward)) - float(Input.is_physical_key_pressed(back))
