@tool
extends "named_list.gd"
## The texture slots, topmost first. Textures and materials can be dropped on a row, or below them for a new slot.

const MOST := 16
## Parts of a file's name that say what a dropped texture is for.
const ROLES := {
	"normal_texture": ["normal", "nrm", "nor"],
	"roughness_texture": ["rough", "roughness", "orm", "arm"],
	"ao_texture": ["ao", "occlusion", "ambientocclusion", "orm", "arm"],
	"height_texture": ["height", "disp", "displacement"],
}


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
	if index >= MOST:
		Style.warn("All %d texture slots are in use. Remove one first." % MOST)
		return
	var slot: TerrainTexture = (
		slots[index].duplicate() if index < slots.size() and slots[index] else TerrainTexture.new()
	)
	for path: String in paths:
		_take(slot, load(path), path.get_file().get_basename())
	if slot.resource_name.is_empty():
		slot.resource_name = paths[0].get_file().get_basename().capitalize() if paths else "Texture %d" % index
	slots.resize(maxi(slots.size(), index + 1))
	slots[index] = slot
	session.edits.set_list(session.terrain, "Fill Texture Slot", "textures", slots)
	_choose(index)


func _take(slot: TerrainTexture, dropped: Resource, file: String) -> void:
	if dropped is BaseMaterial3D:
		slot.from_material = dropped
	elif dropped is Texture2D:
		var words := Array(file.to_lower().replace("-", "_").replace("normalgl", "normal").split("_"))
		var roles := ROLES.keys().filter(func(role: String) -> bool: return words.any(ROLES[role].has))
		for role: String in roles if roles else ["albedo_texture"]:
			slot.set(role, dropped)
		if "roughness_texture" in roles:
			slot.roughness_channel = 1 if "ao_texture" in roles else 0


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
	if session.tool == null or session.tool.mode != TerrainControlPainter.MODE_CAVE_TEXTURE:
		session.use_group(session.group_named("texture"))


func _rename(index: int, text: String) -> void:
	session.edits.set_property(session.terrain, "Rename Texture", _slots()[index], "resource_name", text)


func _on_toggled(item: TreeItem, _column: int, _id: int, _button: int) -> void:
	var slot: TerrainTexture = _slots()[item.get_metadata(0)]
	session.edits.set_property(session.terrain, "Toggle Texture Paint", slot, "paint_visible", not slot.paint_visible)


func _inspect() -> void:
	if _current() < _slots().size():
		EditorInterface.inspect_object(_slots()[_current()], "", true)


func _add() -> void:
	fill(_slots().size(), [])
	_inspect()


func _remove() -> void:
	var slots := _slots()
	if _current() < slots.size():
		slots.remove_at(_current())
		session.edits.set_list(session.terrain, "Remove Texture Slot", "textures", slots)
		session.set_option("texture_index", maxi(slots.size() - 1, 0))


func _can_drop(_at: Vector2, data: Variant) -> bool:
	var is_usable := func(path: String) -> bool:
		return ResourceLoader.exists(path) and (load(path) is Texture2D or load(path) is BaseMaterial3D)
	return data is Dictionary and data.get("type") == "files" and Array(data.files).all(is_usable)


func _on_dropped(at: Vector2, data: Variant) -> void:
	var item := tree.get_item_at_position(at)
	fill(item.get_metadata(0) if item else _slots().size(), data.files)
