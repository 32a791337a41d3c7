extends RefCounted
## The surfaces of track, roads and masonry. Each function paints one place, with the height in metres as its alpha.

const Picture := preload("picture.gd")
const COURSES := 10
## The blocks in a course of masonry are between these in number.
const BLOCKS := Vector2i(4, 7)


static func all() -> Dictionary[String, Picture]:
	return {
		"ballast": Picture.new(2.0, _ballast),
		"asphalt": Picture.new(4.0, _asphalt),
		"masonry": Picture.new(5.0, _masonry),
		"concrete": Picture.new(4.0, _concrete),
		"earth": Picture.new(3.0, _earth),
		"timber": Picture.new(2.0, _timber),
	}


static func _ballast(at: Vector2) -> Color:
	var stone := Picture.stones(at, 30, 1)
	var crevice := smoothstep(0.0, 0.22, stone.y)
	var tone := Color(0.5, 0.48, 0.46).lerp(Color(0.52, 0.45, 0.38), fmod(stone.z * 7.0, 1.0))
	var light := (
		(0.72 + stone.z * 0.5) * (0.45 + crevice * 0.55) * (1.0 + Picture.mottle(at, Vector2i(3, 3), 2, 5) * 0.08)
	)
	return Color(tone * light, (crevice * 0.3 + stone.w * 0.45) * 0.04)


static func _asphalt(at: Vector2) -> Color:
	var grain := Picture.noise(at, Vector2i(256, 256), 11)
	var wear := Picture.mottle(at, Vector2i(2, 5), 4, 12)
	return Color(Color(0.29, 0.29, 0.3) * (1.0 + grain * 0.13 + wear * 0.09), grain * 0.0012)


static func _masonry(at: Vector2) -> Color:
	var wobble := Vector2(Picture.noise(at, Vector2i(40, 40), 21), Picture.noise(at, Vector2i(40, 40), 22)) * 0.0016
	var place := (at + wobble).posmod(1.0)
	var course := floori(place.y * COURSES)
	var count := floori(lerpf(BLOCKS.x, BLOCKS.y, Picture.random(course, 0, 23) * 0.999))
	var along := fposmod(place.x + Picture.random(course, 0, 24), 1.0) * count
	# Each joint is moved a little, so that the blocks differ in length.
	var joint_at := func(joint: int) -> float: return joint + Picture.random(posmod(joint, count), course, 25) * 0.45
	var block := floori(along) - int(along < joint_at.call(floori(along)))
	var to_joint := minf(along - joint_at.call(block), joint_at.call(block + 1) - along) / count
	var to_bed := (0.5 - absf(place.y * COURSES - course - 0.5)) / COURSES
	var inside := minf(to_joint, to_bed)
	var number := Picture.random(posmod(block, count), course, 26)
	var rough := Picture.mottle(at, Vector2i(24, 30), 4, 27)
	var stain := Picture.mottle(at, Vector2i(7, 2), 3, 31)
	var tone := Color(0.6, 0.55, 0.47).lerp(Color(0.53, 0.52, 0.5), fmod(number * 5.0, 1.0))
	var face := tone * (0.84 + number * 0.26 + rough * 0.11 + stain * 0.08)
	var color := Color(0.33, 0.31, 0.28).lerp(face, smoothstep(0.0012, 0.0042, inside))
	return Color(color, smoothstep(0.0, 0.012, inside) * (0.022 + rough * 0.014))


static func _concrete(at: Vector2) -> Color:
	var cloud := Picture.mottle(at, Vector2i(4, 4), 5, 41)
	var streak := Picture.mottle(at, Vector2i(22, 2), 3, 47)
	var pores := Picture.noise(at, Vector2i(200, 200), 51)
	var joint := 1.0 - smoothstep(0.0, 0.003, absf(fmod(at.x * 2.0, 1.0) - 0.5) * 0.5)
	var light := 1.0 + cloud * 0.09 + streak * 0.05 + pores * 0.035 - joint * 0.25
	return Color(Color(0.62, 0.61, 0.58) * light, pores * 0.0007 - joint * 0.005)


static func _earth(at: Vector2) -> Color:
	var pebble := Picture.stones(at, 46, 61)
	var bump := smoothstep(0.34, 0.16, pebble.x) if pebble.z > 0.72 else 0.0
	var cloud := Picture.mottle(at, Vector2i(4, 6), 6, 65)
	var soil := Color(0.5, 0.42, 0.31) * (1.0 + cloud * 0.17)
	return Color(soil.lerp(Color(0.6, 0.57, 0.52) * pebble.z, bump), cloud * 0.012 + bump * 0.008)


static func _timber(at: Vector2) -> Color:
	var grain := Picture.mottle(at, Vector2i(48, 3), 3, 71)
	var cloud := Picture.mottle(at, Vector2i(9, 2), 2, 75)
	return Color(Color(0.46, 0.37, 0.28) * (1.0 + grain * 0.2 + cloud * 0.16), grain * 0.002)
