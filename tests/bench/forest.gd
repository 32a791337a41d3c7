extends RefCounted
## A forest of the starter trees for the benchmark scene, as the editor would make it.

const TREES = ["spruce", "pine", "oak"]


static func add(terrain, count):
	var scatter = TerrainAuthoring._make_scatter(TREES.map(_item))
	scatter.min_spacing = 0.0
	terrain.add_child(scatter)
	scatter.scatter()
	scatter.density *= count * 1.01 / scatter.get_count()
	scatter.scatter()
	return scatter


static func _item(species):
	var item = TerrainScatterItem.new()
	item.scene = load("res://addons/belvedere/props/%s.tscn" % species)
	TerrainAuthoring._suit_item(item)
	return item


## The highest of some places on a terrain.
static func peak(terrain):
	var heights = terrain.get_map("height", Rect2i(), 16)
	var values = Array(heights.get_data().to_float32_array())
	var index = values.find(values.max())
	var place = Vector2(index % heights.get_width(), index / heights.get_width()) * 16 * terrain.cell_size
	place -= terrain.get_extent() / 2
	return Vector3(place.x, values[index], place.y)
