extends RefCounted
## Paints bark that tiles: plates that are longer than they are wide, with furrows between them.

const Dice := preload("dice.gd")
const Prop := preload("prop.gd")
const Sheet := preload("sheet.gd")
const SIDE := 256
const LICHEN := Color(0.43, 0.45, 0.37)
## A furrow's wall is this share of a plate wide.
const FURROW_WIDTH := 0.45
## The plates stand this many texels above the furrows.
const RELIEF := 3.5
## The furrows wander by up to this many texels.
const WANDER := 9.0


## `plates` is how many there are across the texture and down it. `furrow_light` is the light left in a furrow.
static func material(name: String, color: Color, plates: Vector2i, furrow_light: float) -> ShaderMaterial:
	var dice := Dice.new(31)
	var sites := PackedVector3Array()
	for number: int in plates.x * plates.y:
		sites.append(Vector3(dice.randf(), dice.randf(), dice.randf()))
	var swirl := _noise(0.03, 1)
	var grain := _noise(0.22, 2)
	var blotches := _noise(0.015, 3)
	var albedo := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGB8)
	var relief := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RF)
	for y: int in SIDE:
		for x: int in SIDE:
			var wander := Vector2(swirl.get_pixel(x, y).r, swirl.get_pixel(y, x).r) * WANDER
			var plate := _plate((Vector2(x, y) + wander) * Vector2(plates) / SIDE, plates, sites)
			var roughness := grain.get_pixel(x, y).r
			var light := lerpf(furrow_light, lerpf(0.9, 1.12, plate.y), plate.x) * lerpf(0.75, 1.25, roughness)
			var lichen := smoothstep(0.55, 0.9, blotches.get_pixel(x, y).r) * 0.4
			albedo.set_pixel(x, y, color.lerp(LICHEN, lichen) * light)
			relief.set_pixel(x, y, Color(plate.x * 0.7 + roughness * 0.3, 0.0, 0.0))
	relief.bump_map_to_normal_map(RELIEF)
	relief.convert(Image.FORMAT_RGB8)
	var uniforms := {
		"albedo_texture": Sheet.compressed(albedo, name + "_albedo"),
		"normal_texture": Sheet.compressed(relief, name + "_normal"),
		"normal_depth": 0.8,
		"color_variation": 0.2,
	}
	return Prop.material(name, uniforms)


static func _noise(frequency: float, seed_value: int) -> Image:
	var noise := FastNoiseLite.new()
	noise.seed = seed_value
	noise.frequency = frequency
	noise.fractal_octaves = 3
	return noise.get_seamless_image(SIDE, SIDE)


## Cellular noise (Worley 1996). Returns the height from 0 to 1, and a random number that the whole plate shares.
static func _plate(place: Vector2, plates: Vector2i, sites: PackedVector3Array) -> Vector2:
	var nearest := INF
	var second := INF
	var random := 0.0
	for row: int in range(floori(place.y) - 1, floori(place.y) + 2):
		for column: int in range(floori(place.x) - 1, floori(place.x) + 2):
			var site := sites[posmod(row, plates.y) * plates.x + posmod(column, plates.x)]
			var distance := place.distance_to(Vector2(column + site.x, row + site.y))
			second = minf(second, maxf(distance, nearest))
			if distance < nearest:
				nearest = distance
				random = site.z
	return Vector2(smoothstep(0.0, FURROW_WIDTH, second - nearest), random)
