@tool
extends RefCounted
## Makes a small, coarse terrain on which water and plants are worked out quickly.

## Samples along its longer side.
const RESOLUTION := 257


## Returns it built, and in no tree. The caller frees it.
static func make(properties: Dictionary, extent: Vector2) -> TerrainGenerator:
	var survey := TerrainGenerator.new()
	for property: String in properties:
		survey.set(property, properties[property])
	survey.cell_size = maxf(extent.x, extent.y) / (RESOLUTION - 1)
	survey.resolution = Vector2i((extent / survey.cell_size).round()).maxi(1) + Vector2i.ONE
	survey.horizon_distance = 0.0
	survey.collision_enabled = false
	survey.generate()
	return survey


static func values_of(terrain: TerrainGenerator, properties: Array[String]) -> Dictionary:
	var values := {}
	for property: String in properties:
		values[property] = terrain.get(property)
	return values
