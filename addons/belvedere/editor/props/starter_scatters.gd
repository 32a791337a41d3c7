@tool
extends RefCounted
## Makes scatters of the shipped props, with rules that suit a terrain.

const PropEdits := preload("../changes/prop_edits.gd")
const FOLDER := "res://addons/belvedere/props"
## For each: its props with their weights, and the share of the terrain's height range that it grows up to. Its
## `settings` differ from those that dropping its props would give.
const KINDS: Dictionary[String, Dictionary] = {
	"Conifers":
	{"props": {"spruce": 3.0, "pine": 1.0}, "top": 0.42, "settings": {"density": 0.025, "min_spacing": 3.5}},
	"Broadleaves": {"props": {"oak": 1.0}, "top": 0.22, "settings": {"density": 0.004, "clump_size": 130.0}},
	"Bushes": {"props": {"bush": 1.0}, "top": 0.5, "settings": {}},
	"Grass": {"props": {"grass": 1.0}, "top": 0.6, "settings": {}},
	"Flowers":
	{"props": {"flowers": 1.0}, "top": 0.55, "settings": {"density": 0.25, "clumping": 1.0, "clump_size": 18.0}},
	"Rocks": {"props": {"boulder": 2.0, "slab": 1.0, "stones": 4.0}, "top": INF, "settings": {}},
}
## Nothing grows on the slots that have these starter textures.
const BARE_GROUND: Array[String] = ["rock", "scree", "snow", "sand", "gravel"]
## The share of the height range over which growth thins out above its top.
const THINNING := 0.12
## What is seen from afar keeps off ground with more curvature than this. It would float over the coarse ground there.
const SHARPEST_CREST := 0.2


## Returns a scatter of a kind, which is to join some others on a terrain.
static func make(terrain: TerrainGenerator, title: String, others: Array) -> TerrainScatter:
	var kind := KINDS[title]
	var items: Array[TerrainScatterItem] = []
	for prop: String in kind.props:
		items.append(item_of(prop))
		items[-1].weight = kind.props[prop]
	var scatter := TerrainAuthoring._make_scatter(items)
	scatter.name = title
	for property: String in kind.settings:
		scatter.set(property, kind.settings[property])
	if is_finite(kind.top):
		_limit_growth(scatter, terrain, kind.top)
	if not scatter.near_viewer_only:
		scatter.rules.append(_rule("curvature", SHARPEST_CREST, SHARPEST_CREST / 2.0))
	PropEdits.fit_among(scatter, terrain, others)
	return scatter


## A tree comes with the impostor that was baked for it.
static func item_of(prop: String) -> TerrainScatterItem:
	var item := TerrainScatterItem.new()
	item.resource_name = prop.capitalize()
	item.scene = load(FOLDER.path_join(prop + ".tscn"))
	var impostor := FOLDER.path_join("parts/%s_impostor.res" % prop)
	item.impostor = load(impostor) if ResourceLoader.exists(impostor) else null
	TerrainAuthoring._suit_item(item)
	return item


## Low hills have no tree line, so there is one only where a terrain has snow.
static func _limit_growth(scatter: TerrainScatter, terrain: TerrainGenerator, top: float) -> void:
	var slots: Array = terrain.control_layers.textures if terrain.control_layers else []
	var grounds := slots.map(_starter_of)
	if "snow" in grounds:
		var span := terrain.max_height - terrain.min_height
		var line := terrain.min_height + span * top
		scatter.rules.push_front(_rule("height", roundf(line), roundf(span * THINNING)))
		if scatter.collision_enabled:
			scatter.size_rules = [_rule("height", roundf(line - span * THINNING), roundf(span * THINNING * 2.0))]
	for index: int in grounds.size():
		# Trees keep to their own limit of slope, and would take long to check against every texture.
		if grounds[index] in BARE_GROUND and (scatter.near_viewer_only or grounds[index] == "sand" and index > 0):
			scatter.rules.append(_rule("texture:%d" % index, 0.05, 0.3))


## The name of the starter texture that a slot has, or nothing.
static func _starter_of(slot: TerrainTexture) -> String:
	var path := slot.albedo_texture.resource_path if slot and slot.albedo_texture else ""
	return path.get_file().get_basename() if path.begins_with("res://addons/belvedere/") else ""


static func _rule(map: String, most: float, feather: float) -> TerrainScatterRule:
	var rule := TerrainScatterRule.new()
	rule.map = map
	rule.max_value = most
	rule.feather = feather
	return rule
