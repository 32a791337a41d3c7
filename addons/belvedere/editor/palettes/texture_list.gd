@tool
extends "named_list.gd"
## The texture slots, topmost first. Textures and materials can be dropped on a row, or below them for a new slot.


func _init(own_session: Session) -> void:
	super(own_session, "Textures", "Drop texture files or a material here, or press +.")
	Style.button(header, "Edit", "Edit the chosen slot and its rules in the inspector", _inspect).name = "Edit"
	Style.button(header, "Add", "Add a slot. You can also drop textures or a material here.", _add).name = "Add"
	Style.button(header, "Remove", "Remove the chosen slot and its paint", _remove).name = "Remove"
	tree.set_drag_forwarding(Callable(), _can_drop, _on_dropped)
	tree.button_clicked.connect(_on_toggled, CONNECT_DEFERRED)


## Fills a slot from files, or with an index past the last makes a new one.
func fill(index: int, paths: PackedStringArray) -> void:
	var slots := _slots()
	var most: int = TerrainAuthoring._get_limits().textures
	if index >= most:
		Style.warn("All %d texture slots are in use. Remove one first." % most)
		return
	var known: TerrainTexture = slots[index] if index < slots.size() else null
	# The files go into a duplicate first, to see which properties they change.
	var filled: TerrainTexture = known.duplicate() if known else TerrainTexture.new()
	for path: String in paths:
		_take(filled, load(path), path.get_file().get_basename())
	if filled.resource_name.is_empty():
		filled.resource_name = paths[0].get_file().get_basename().capitalize() if paths else "Texture %d" % index
	if known:
		session.edits.set_on_entry(session.terrain, "Fill Texture Slot", "textures", index, _changes(known, filled))
	else:
		session.edits.put_entry(session.terrain, "Fill Texture Slot", "textures", index, filled)
	_choose(index)


## The values in the inspector that differ between two slots, by property.
func _changes(old: TerrainTexture, new: TerrainTexture) -> Dictionary:
	var changes := {}
	for info: Dictionary in new.get_property_list():
		var is_setting: bool = info.usage & PROPERTY_USAGE_DEFAULT == PROPERTY_USAGE_DEFAULT
		if is_setting and new.get(info.name) != old.get(info.name):
			changes[info.name] = new.get(info.name)
	return changes


func _take(slot: TerrainTexture, dropped: Resource, file: String) -> void:
	if dropped is BaseMaterial3D:
		slot.from_material = dropped
	elif dropped is Texture2D:
		TerrainAuthoring._take_texture(slot, dropped, file)


func _slots() -> Array:
	return session.terrain.control_layers.textures.duplicate() if session.terrain.control_layers else []


func _rows() -> Array:
	var rows := []
	var slots := _slots()
	for index: int in range(slots.size() - 1, -1, -1):
		var slot: TerrainTexture = slots[index] if slots[index] else TerrainTexture.new()
		var hint := "Covers everything." if index == 0 else "Automatic." if slot.auto_enabled else "Only where painted."
		var title := slot.resource_name if slot.resource_name else "Texture %d" % index
		var look := {"color": slot.albedo_color, "texture": slot.albedo_texture, "visible": slot.paint_visible}
		rows.append({"id": index, "name": title, "hint": hint}.merged(look))
	return rows


func _decorate(item: TreeItem, row: Dictionary) -> void:
	item.set_icon(0, row.texture if row.texture else Style.swatch(Color.WHITE))
	item.set_icon_modulate(0, row.color)
	item.set_icon_max_width(0, int(Style.scaled(24)))
	item.add_button(
		0,
		Style.icon("GuiVisibilityVisible" if row.visible else "GuiVisibilityHidden"),
		0,
		false,
		"Show or hide its paint"
	)


func _current() -> int:
	return session.painter.texture_index


func _choose(index: int) -> void:
	session.set_option("texture_index", index)
	if session.tool == null or not session.tool.paints_caves:
		session.use_group(session.group_named("texture"))


func _rename(index: int, text: String) -> void:
	if _slots()[index]:
		session.edits.set_on_entry(session.terrain, "Rename Texture", "textures", index, {"resource_name": text})


func _on_toggled(item: TreeItem, _column: int, _id: int, _button: int) -> void:
	var index: int = item.get_metadata(0)
	if _slots()[index]:
		var shown := {"paint_visible": not _slots()[index].paint_visible}
		session.edits.set_on_entry(session.terrain, "Toggle Texture Paint", "textures", index, shown)


func _inspect() -> void:
	if _current() in range(_slots().size()) and session.edits.storage.claim(session.terrain, "control_layers"):
		EditorInterface.inspect_object(_slots()[_current()], "", true)


func _add() -> void:
	fill(_slots().size(), [])
	_inspect()


func _remove() -> void:
	if _current() in range(_slots().size()):
		session.edits.remove_entry(session.terrain, "Remove Texture Slot", "textures", _current())
		session.set_option("texture_index", maxi(_slots().size() - 1, 0))


func _can_drop(_at: Vector2, data: Variant) -> bool:
	var is_usable := func(path: String) -> bool:
		return ResourceLoader.exists(path) and (load(path) is Texture2D or load(path) is BaseMaterial3D)
	return data is Dictionary and data.get("type") == "files" and Array(data.files).all(is_usable)


func _on_dropped(at: Vector2, data: Variant) -> void:
	var item := tree.get_item_at_position(at)
	fill(item.get_metadata(0) if item else _slots().size(), data.files)
