@tool
extends RefCounted
## Lays a preset's river and lakes again when the inspector changes the seed, in the same step of the history.
##
## Water that the user has moved or reshaped stays where it is.

const Edits := preload("edits.gd")
const Survey := preload("../starting/survey.gd")
const Waters := preload("../starting/waters.gd")
## The properties that the way of water depends on, apart from the seed.
const LAND: Array[String] = ["landscape", "min_height", "max_height", "noise_offset", "sea_enabled", "sea_level"]

var _edits: Edits


func _init(edits: Edits) -> void:
	_edits = edits


## The inspector calls this while the action that sets a property is open.
func follow(_history: Object, edited: Object, property: String, value: Variant) -> void:
	var terrain := edited as TerrainGenerator
	if terrain == null or property != "seed" or terrain.landscape == null or terrain.base_heightmap:
		return
	var water := terrain.get_children().filter(Waters.is_as_laid)
	if water.is_empty():
		return
	var survey := Survey.make(Survey.values_of(terrain, LAND).merged({"seed": value}), terrain.get_extent())
	var trace := Waters.main_course(survey)
	for node: Node3D in water if trace else []:
		var fresh := _counterpart(node, survey, trace)
		_edits.record(node, "visible", fresh != null)
		if fresh:
			_record_like(node, fresh)
			fresh.free()
	survey.free()


## Returns what stands for a node on the new land. A lake that flooded a hollow takes the next hollow, if one is left.
func _counterpart(node: Node3D, survey: TerrainGenerator, trace: Dictionary) -> Node3D:
	if node is TerrainRiver:
		return Waters.river_through(trace.points, node.width)
	if node.outline:
		return Waters.lake_on(survey, trace.points)
	return Waters.lake_in_hollow(trace.lakes.pop_front()) if trace.lakes else null


func _record_like(node: Node3D, fresh: Node3D) -> void:
	_edits.record(node, "position", fresh.position)
	var shape := "curve" if node is TerrainRiver else "outline"
	_edits.record(node, shape, fresh.get(shape))
	_edits.record(node, "metadata/" + Waters.AS_LAID, Waters.fingerprint(fresh))
