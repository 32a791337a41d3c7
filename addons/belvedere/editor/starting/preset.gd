@tool
extends RefCounted
## Works out finished land: a terrain's properties, and its forests and water. It changes no scene.
##
## All that it makes is new, so it is saved with the user's scene. Only textures, models and shaders are the add-on's.

const LandscapeMenu := preload("../menus/landscape_menu.gd")
const StarterScatters := preload("../props/starter_scatters.gd")
const SurfacesMenu := preload("../menus/surfaces_menu.gd")
const Survey := preload("survey.gd")
const TextureEdits := preload("../changes/texture_edits.gd")
const Waters := preload("waters.gd")
const WATER_MATERIAL := "res://addons/belvedere/shaders/water.tres"
## The metadata that a node has if a preset made it.
const MARK := &"terrain_preset"
const RESOLUTION := 1025
const CELL_SIZE := 2.0
const HORIZON := 6000.0
## `plants` has the share of its usual density for each starter scatter, and `woods` names the one that has a forest
## floor. `river` is a width in metres.
const KINDS: Dictionary[String, Dictionary] = {
	"Alpine":
	{
		"landscape": "alpine",
		"surfaces": "alpine",
		"woods": "Conifers",
		"seed": 7,
		"river": 14.0,
		"lake": true,
		"plants": {"Conifers": 1.0, "Broadleaves": 1.0, "Rocks": 1.0, "Bushes": 1.0, "Grass": 1.0, "Flowers": 1.0},
	},
	"Hills":
	{
		"landscape": "hills",
		"surfaces": "hills",
		"woods": "Broadleaves",
		"seed": 2,
		"river": 10.0,
		"lake": true,
		"plants": {"Broadleaves": 1.6, "Rocks": 0.3, "Bushes": 1.0, "Grass": 1.0, "Flowers": 1.0},
	},
	"Canyon":
	{
		"landscape": "canyon",
		"surfaces": "canyon",
		"seed": 3,
		"river": 16.0,
		"plants": {"Conifers": 0.04, "Rocks": 1.5, "Bushes": 1.0, "Grass": 0.15},
	},
	"Coast":
	{
		"landscape": "coast",
		"surfaces": "coast",
		"woods": "Conifers",
		"seed": 2,
		"river": 9.0,
		"plants": {"Conifers": 0.5, "Broadleaves": 1.0, "Rocks": 1.0, "Bushes": 1.0, "Grass": 1.0, "Flowers": 1.0},
	},
	"Flat":
	{
		"surfaces": "hills",
		"seed": 1,
		"lake": true,
		"plants": {"Broadleaves": 0.7, "Bushes": 0.5, "Grass": 1.0, "Flowers": 1.0},
	},
}
## A heightmap is dressed as Alpine if it has more relief than this many metres, and otherwise as Hills.
const MOUNTAINOUS := 350.0
## Conifers with this share of their usual density shade out the grass.
const WOODED := 0.5
## A forest's floor is tinted, so that it reads as trees on the horizon, which has none.
const UNDER_TREES := Color(0.62, 0.92, 0.62)

## Of the terrain, by name. The textures are not among them.
var properties := {}
var textures: Array[TerrainTexture] = []
## They are to be the terrain's children, in this order.
var nodes: Array[Node] = []

var _kind: Dictionary
## A small terrain with the same land, on which the rest is worked out.
var _survey: TerrainGenerator


## Plans one of the kinds. With `kept`, that terrain's heightmap is the land, and only its dress is planned.
func _init(title: String, land_seed: int, kept: TerrainGenerator = null) -> void:
	if kept:
		title = "Alpine" if kept.max_height - kept.min_height > MOUNTAINOUS else "Hills"
	_kind = KINDS[title]
	if kept:
		_keep_land(kept)
	else:
		_plan_land(land_seed)
	properties.shading = TerrainShading.new()
	properties.water_material = load(WATER_MATERIAL).duplicate()
	_plan_textures()
	_plan_water()
	for water: Node3D in nodes:
		water.set_meta(Waters.AS_LAID, Waters.fingerprint(water))
	_plan_plants()
	for node: Node in nodes:
		node.set_meta(MARK, true)
	_survey.free()


## Gives it all to a terrain that has nothing yet, with no history.
func give_to(terrain: TerrainGenerator) -> void:
	for property: String in properties:
		terrain.set(property, properties[property])
	terrain.control_layers = TerrainControlLayers.new()
	terrain.control_layers.textures = textures
	for node: Node in nodes:
		terrain.add_child(node, true)


func _plan_land(land_seed: int) -> void:
	var name: String = _kind.get("landscape", "")
	var landscape: TerrainLandscape = load(LandscapeMenu.FOLDER.path_join(name + ".tres")).duplicate() if name else null
	properties = {
		"resolution": Vector2i.ONE * RESOLUTION,
		"cell_size": CELL_SIZE,
		"min_height": 0.0,
		"max_height": LandscapeMenu.HEIGHTS[_kind.surfaces],
		"seed": land_seed,
		"base_heightmap": null,
		"landscape": landscape,
		"noise_type": TerrainGenerator.NOISE_PERLIN if landscape else TerrainGenerator.NOISE_FLAT,
		"sea_enabled": landscape != null and landscape.coast > 0.0,
		"sea_level": 0.0,
		"horizon_distance": HORIZON,
	}
	_survey = Survey.make(properties, Vector2.ONE * CELL_SIZE * (RESOLUTION - 1))


func _keep_land(terrain: TerrainGenerator) -> void:
	properties = {"horizon_distance": minf(maxf(HORIZON, terrain.get_extent().x), 100000.0)}
	var land := Survey.values_of(terrain, ["base_heightmap", "min_height", "max_height", "seed"])
	_survey = Survey.make(land, terrain.get_extent())


func _plan_textures() -> void:
	var surfaces: TerrainControlLayers = load(SurfacesMenu.FOLDER.path_join(_kind.surfaces + ".tres"))
	textures.assign(TextureEdits.fitted_slots(surfaces, _survey))
	_survey.control_layers = TerrainControlLayers.new()
	_survey.control_layers.textures = textures


func _plan_water() -> void:
	var is_flat := _survey.landscape == null and _survey.base_heightmap == null
	var trace := Waters.main_course(_survey) if _kind.has("river") else {}
	if trace:
		var width: float = minf(_kind.river, _survey.get_extent().x / 100.0)
		nodes.append_array(Waters.traced(trace, Transform3D.IDENTITY, snappedf(maxf(width, 2.0), 0.5)))
	if is_flat:
		var place := Vector3(-260, 0, -180)
		nodes.append(Waters.lake_at(place + Vector3.UP * _survey.get_height(place), _survey.seed))
	elif _kind.has("lake") and trace and _survey.base_heightmap == null:
		nodes.append(Waters.lake_on(_survey, trace.points))


func _plan_plants() -> void:
	var scatters := []
	for title: String in _kind.plants:
		var scatter := StarterScatters.make(_survey, title, scatters)
		scatter.density = minf(scatter.density * _kind.plants[title], _most_density(scatter))
		_survey.add_child(scatter)
		if title == "Conifers" and _kind.plants[title] >= WOODED:
			_leave_meadows(scatter)
		if _kind.get("woods") == title:
			_lay_forest_floor(scatter)
		scatters.append(scatter)
	for scatter: TerrainScatter in scatters:
		_survey.remove_child(scatter)
		nodes.append(scatter)


## The valley's floor and the shores stay open, for lines and villages.
func _leave_meadows(trees: TerrainScatter) -> void:
	var on_hillsides := TerrainScatterRule.new()
	on_hillsides.map = "broad_slope"
	on_hillsides.min_value = 9.0
	on_hillsides.feather = 5.0
	var off_shores := TerrainScatterRule.new()
	off_shores.map = "water_distance"
	off_shores.min_value = 30.0
	off_shores.feather = 12.0
	trees.rules.append_array([on_hillsides, off_shores])


## The slot follows the clumps that the trees grow in, up to their tree line.
func _lay_forest_floor(trees: TerrainScatter) -> void:
	var in_clumps := TerrainScatterRule.new()
	in_clumps.map = "noise:%d" % trees.clump_size
	in_clumps.min_value = 0.54
	in_clumps.feather = 0.06
	var rules: Array[TerrainScatterRule] = [in_clumps]
	for rule: TerrainScatterRule in trees.rules:
		if rule.map in ["height", "slope", "broad_slope", "water_distance", "open_rail_distance"]:
			rules.append(rule.duplicate())
	for slot: TerrainTexture in textures:
		if slot.resource_name == "Forest Floor":
			slot.auto_enabled = true
			slot.auto_rules = rules
			slot.albedo_color = UNDER_TREES


## A scatter holds a million props, so a vast heightmap gets thinner woods.
func _most_density(scatter: TerrainScatter) -> float:
	const MOST_PROPS := 600000.0
	var extent := _survey.get_extent()
	return INF if scatter.near_viewer_only else MOST_PROPS / (extent.x * extent.y)
