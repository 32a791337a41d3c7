@tool
extends "named_list.gd"
## The palette of masks.

var _color := ColorPickerButton.new()


func _init(given_session: Session) -> void:
	super(given_session, "Masks", "Paint, or press +, to make a mask.")
	_color.edit_alpha = false
	_color.tooltip_text = "The chosen mask's colour in the overlay"
	_color.custom_minimum_size.x = Style.scaled(26)
	_color.popup_closed.connect(_recolour)
	header.add_child(_color)
	Style.button(header, "Add", "Add a mask", _add).name = "Add"
	Style.button(header, "Remove", "Remove the chosen mask and its paint", _remove).name = "Remove"


func refresh() -> void:
	super()
	_color.disabled = _rows().is_empty()
	header.get_node("Remove").disabled = _color.disabled
	if not _color.button_pressed:
		_color.color = session.palette().mask_color(_current())


func _rows() -> Array:
	var palette := session.palette()
	var layers := session.terrain.control_layers
	var indexes := Array(layers.get_mask_indexes()) if layers else []
	var row := func(index: int) -> Dictionary:
		var hint := "Index %d. Scripts read it as mask:%s" % [index, palette.mask_name(index)]
		return {"id": index, "name": palette.mask_name(index), "color": palette.mask_color(index), "hint": hint}
	return indexes.map(row)


func _current() -> int:
	return session.painter.mask_index


func _choose(index: int) -> void:
	session.set_option("mask_index", index)
	session.use_group(session.group_named("mask"))


func _rename(index: int, text: String) -> void:
	if text != session.palette().mask_name(index) and "mask:" + text in session.terrain.get_map_names():
		Style.warn('There is a mask called "%s" already. Choose another name.' % text)
		return
	var rename := func(layers: TerrainControlLayers) -> void: TerrainAuthoring._rename_mask(layers, index, text)
	session.edits.change_palette(session.terrain, "Rename Mask", rename)


func _recolour() -> void:
	if _color.color != session.palette().mask_color(_current()):
		var recolor := func(layers: TerrainControlLayers) -> void:
			TerrainAuthoring._recolor_mask(layers, _current(), _color.color)
		session.edits.change_palette(session.terrain, "Recolour Mask", recolor)


func _add() -> void:
	var add := func(layers: TerrainControlLayers) -> int: return TerrainAuthoring._add_mask(layers)
	var index: Variant = session.edits.change_palette(session.terrain, "Add Mask", add)
	if index == -1:
		Style.warn("All %d masks are in use. Remove one first." % TerrainAuthoring._get_limits().masks)
	elif index != null:
		_choose(index)


func _remove() -> void:
	session.edits.change_palette(
		session.terrain, "Remove Mask", func(layers: TerrainControlLayers) -> void: layers.remove_mask(_current())
	)
	session.set_option("mask_index", _rows()[-1].id if _rows() else 0)
