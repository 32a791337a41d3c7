extends RandomNumberGenerator
## Seeded random numbers in the forms that the props need.
## Its own methods are called through `self`, because the global functions of the same names are not seeded.

## Things that are this many radians apart spread evenly around a circle, however many there are.
const GOLDEN_ANGLE := 2.39996


func _init(seed_value: int) -> void:
	seed = seed_value


func spread(reach: float) -> float:
	return self.randf_range(-reach, reach)


func direction() -> Vector3:
	return Vector3(self.randfn(), self.randfn(), self.randfn()).normalized()


## Makes a colour lighter or darker by up to the share `amount`, and a little warmer or cooler.
func varied(color: Color, amount: float) -> Color:
	var light := 1.0 + spread(amount)
	var warmth := spread(amount * 0.4)
	return Color(color.r * (light + warmth), color.g * light, color.b * (light - warmth))
