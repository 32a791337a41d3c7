@tool
extends "named_list.gd"
## The palette of biomes.

var _color := ColorPickerButton.new()
var _is_cover := CheckBox.new()


func _init(given_session: Session) -> void:
	super(given_session, "Biomes")
	_color.edit_alpha = false
	_color.tooltip_text = "The chosen biome's colour"
	_color.custom_minimum_size.x = Style.scaled(26)
	_color.color_changed.connect(
		func(color: Color) -> void: _set_on_biome("Recolour Biome", _current(), "color", color)
	)
	header.add_child(_color)
	Style.button(header, "Edit", "Edit the chosen biome's height and profile in the inspector", _inspect).name = "Edit"
	Style.button(header, "Add", "Add a biome", _add).name = "Add"
	Style.button(header, "Remove", "Remove the chosen biome", _remove).name = "Remove"
	_is_cover.name = "CoverOnly"
	_is_cover.text = "Cover Only"
	_is_cover.tooltip_text = "The chosen biome leaves the ground as the biome that it is painted over shapes it."
	_is_cover.toggled.connect(
		func(on: bool) -> void: _set_on_biome("Cover Only for Biome", _current(), "cover_only", on)
	)
	add_child(_is_cover)


func refresh() -> void:
	super()
	_color.color = session.palette().biome_color(_current())
	var biomes: Array = session.terrain.control_layers.biomes if session.terrain.control_layers else []
	var biome: TerrainBiome = biomes[_current()] if _current() in range(biomes.size()) else null
	_is_cover.set_pressed_no_signal(biome != null and biome.cover_only)


## Until there are biomes, it offers the two that the first stroke will make.
func _rows() -> Array:
	var palette := session.palette()
	var rows := []
	for id: int in TerrainAuthoring._get_biome_ids(session.terrain.control_layers):
		rows.append({"id": id, "name": palette.biome_name(id), "color": palette.biome_color(id), "hint": "Id %d" % id})
	return rows


func _current() -> int:
	return session.painter.biome_id


func _choose(id: int) -> void:
	session.set_option("biome_id", id)
	session.use_group(session.group_named("biome"))


func _rename(id: int, text: String) -> void:
	_set_on_biome("Rename Biome", id, "resource_name", text)


func _set_on_biome(title: String, id: int, property: String, value: Variant) -> void:
	if _biome(id):
		session.edits.set_on_entry(
			session.terrain, "%s %d" % [title, id], "biomes", id, {property: value}, value is Color
		)


## The terrain's own biome, ready to be edited. Null if there is none, or it may not be changed from this scene.
func _biome(id: int) -> TerrainBiome:
	var terrain := session.terrain
	if not session.edits.storage.claim(terrain, "control_layers"):
		return null
	if terrain.control_layers == null or terrain.control_layers.biomes.is_empty():
		var add := func(layers: TerrainControlLayers) -> void: TerrainAuthoring._add_first_biomes(layers)
		session.edits.change_palette(terrain, "Add Biomes", add)
	return terrain.control_layers.biomes[id] if id >= 0 and id < terrain.control_layers.biomes.size() else null


func _inspect() -> void:
	var biome := _biome(_current())
	if biome:
		EditorInterface.inspect_object(biome, "", true)


func _add() -> void:
	var add := func(layers: TerrainControlLayers) -> int: return TerrainAuthoring._add_biome(layers)
	var id: Variant = session.edits.change_palette(session.terrain, "Add Biome", add)
	if id == -1:
		Style.warn("All %d biomes are in use. Remove one first." % TerrainAuthoring._get_limits().biomes)
	elif id != null:
		_choose(id)


func _remove() -> void:
	var remove := func(layers: TerrainControlLayers) -> void:
		TerrainAuthoring._add_first_biomes(layers)
		layers.remove_biome(_current())
	session.edits.change_palette(session.terrain, "Remove Biome", remove)
	session.set_option("biome_id", _rows()[-1].id if _rows() else 0)
