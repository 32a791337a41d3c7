extends RefCounted
## A crown that is made of clumps of foliage. It places them, covers them in cards and shades them. Sizes are in metres.

const Cards := preload("cards.gd")
const Dice := preload("dice.gd")
## Each clump takes the loneliest of this many random places (Mitchell 1991).
const CANDIDATES := 5
## The share of the light that is left in the heart of the crown.
const INNER_LIGHT := 0.66
const FAR_CARDS := 3
## A card that stands for a whole clump is this many of the clump's radii long.
const FAR_CARD_RADII := 3.6

var middle: Vector3
var half_size: Vector3
## From -1 to 1. No clump lies lower than this share of the half height.
var floor_share := -0.5
var clump_radius := 1.3
## A clump is this share as tall as it is wide.
var flatness := 1.0
var cards_per_clump := 14
var card_length := 1.6
var clumps := PackedVector3Array()
var _radii := PackedFloat32Array()
var _tints := PackedColorArray()


## Most of the clumps lie near the surface of an ellipsoid, which a slow noise makes lopsided.
func place_clumps(dice: Dice, count: int) -> void:
	var bulges := FastNoiseLite.new()
	bulges.seed = dice.randi() >> 1
	bulges.frequency = 0.7
	bulges.fractal_octaves = 1
	clumps.append(middle + Vector3.UP * half_size.y)
	while clumps.size() < count:
		var best := Vector3.ZERO
		var widest_gap := 0.0
		for candidate: int in CANDIDATES:
			var up := dice.randf_range(floor_share, 0.95)
			var direction := Vector3(sqrt(1.0 - up * up), up, 0.0).rotated(Vector3.UP, dice.randf() * TAU)
			var bulge := 1.0 + bulges.get_noise_3dv(direction) * 0.45
			var place := middle + direction * half_size * Vector3(bulge, 1.0, bulge) * dice.randf_range(0.5, 1.0)
			var gap := INF
			for clump: Vector3 in clumps:
				gap = minf(gap, clump.distance_to(place))
			if gap > widest_gap:
				widest_gap = gap
				best = place
		clumps.append(best)
	for number: int in count:
		_radii.append(clump_radius * dice.randf_range(0.78, 1.2))
		_tints.append(dice.varied(Color(0.97, 0.97, 0.97), 0.08))


## Twigs radiate from every clump, and lean out of the crown.
func near_cards(dice: Dice) -> Cards:
	var cards := Cards.new()
	var squash := Vector3(1.0, flatness, 1.0)
	for index: int in clumps.size():
		var outward := middle.direction_to(clumps[index])
		for number: int in cards_per_clump:
			var direction := dice.direction()
			var place := clumps[index] + direction * squash * _radii[index] * dice.randf_range(0.35, 0.85)
			var heading := ((direction + outward * 0.4 + dice.direction() * 0.7) * squash).normalized()
			var length := card_length * dice.randf_range(0.8, 1.15)
			var face := dice.direction() + outward * 0.5 + Vector3.UP * 0.4
			var reach := heading * length * 0.5
			var corners := Cards.kite(place - reach, place + reach, face, length * 0.95, 0.35)
			cards.add_card(corners, _normal.bind(index), _foliage_color.bind(index, 1.0))
	return cards


## Every clump becomes three cards at right angles to each other.
func far_cards(dice: Dice) -> Cards:
	var cards := Cards.new()
	for index: int in clumps.size():
		var turn := Basis(dice.direction(), dice.randf() * TAU)
		var axes := turn.scaled(Vector3(1.0, lerpf(flatness, 1.0, 0.15), 1.0) * _radii[index] * FAR_CARD_RADII * 0.5)
		for number: int in FAR_CARDS:
			var spine := axes[number]
			var wing := axes[(number + 1) % FAR_CARDS]
			var place := clumps[index]
			var corners := PackedVector3Array([place - spine, place + wing, place + spine, place - wing])
			cards.add_card(corners, _normal.bind(index), _foliage_color.bind(index, 0.6))
	return cards


## Returns the share of the light that reaches a place, which is less deep in the crown and low in it.
func light_at(place: Vector3) -> float:
	var within := (place - middle) / (half_size + Vector3.ONE * clump_radius * 0.5)
	return lerpf(INNER_LIGHT, 1.0, smoothstep(0.2, 1.05, within.length() + within.y * 0.25))


func _normal(place: Vector3, index: int) -> Vector3:
	var out_of_clump := ((place - clumps[index]) / _radii[index]).limit_length(1.0)
	return (((place - middle) / half_size).normalized() + out_of_clump * 0.7 + Vector3.UP * 0.5).normalized()


## The corners of a large card lie outside its leaves, so `reach` draws them towards the clump's middle.
func _foliage_color(corner: Vector3, index: int, reach: float) -> Color:
	var place := clumps[index].lerp(corner, reach)
	var rise := clampf((place.y - clumps[index].y) / (_radii[index] * flatness), -1.0, 1.0)
	return _tints[index] * light_at(place) * (0.96 + rise * 0.13)
