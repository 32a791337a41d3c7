@tool
extends RefCounted
## The names and colours of a terrain's biomes and masks, and its channels. The terrain need have no control layers.

var _layers: TerrainControlLayers


func _init(terrain: TerrainGenerator) -> void:
	_layers = terrain.control_layers


func biome_name(id: int) -> String:
	return TerrainAuthoring._get_biome_name(_layers, id)


func biome_color(id: int) -> Color:
	return _layers_or_default().get_biome_color(id)


func mask_name(index: int) -> String:
	return TerrainAuthoring._get_mask_name(_layers, index)


func mask_color(index: int) -> Color:
	return _layers_or_default().get_mask_color(index)


## Returns null for an empty entry, and for an index that is out of range.
func channel_at(index: int) -> TerrainChannel:
	return _layers.channels[index] if _layers and index in range(_layers.channels.size()) else null


func _layers_or_default() -> TerrainControlLayers:
	return _layers if _layers else TerrainControlLayers.new()
