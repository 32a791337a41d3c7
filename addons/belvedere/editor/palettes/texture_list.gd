@tool
extends "named_list.gd"
## The texture slots, topmost first. Rows are dragged to reorder them. Textures and materials can be dropped on a row,
## or below the rows for new slots.

const SurfacesMenu := preload("../menus/surfaces_menu.gd")
const TextureEdits := preload("../changes/texture_edits.gd")
const STARTERS := "res://addons/belvedere/surfaces/"
const THUMBNAIL_SIDE := 36
## The type of the data of a row that is being dragged.
const DRAGGED := "belvedere_texture_slot"

var _menu := MenuButton.new()
var _presets: SurfacesMenu
## The slots in the order that the painter's index refers to.
var _known_slots: Array = []


func _init(given_session: Session) -> void:
	super(given_session, "Textures", "Drop texture files, folders or materials here, or press + for the starter set.")
	Style.button(header, "Edit", "Edit the chosen slot and its rules in the inspector", _inspect).name = "Edit"
	_menu.name = "Add"
	_menu.icon = Style.icon("Add")
	_menu.tooltip_text = "Add a slot. You can also drop textures, folders or materials on the list."
	_menu.about_to_popup.connect(_fill_menu)
	_menu.get_popup().index_pressed.connect(_on_starter_chosen)
	header.add_child(_menu)
	_presets = SurfacesMenu.new(given_session)
	_menu.get_popup().add_child(_presets)
	Style.button(header, "Remove", "Remove the chosen slot and its paint", _remove).name = "Remove"
	tree.set_drag_forwarding(_drag, _can_drop, _on_dropped)
	tree.button_clicked.connect(_on_toggled, CONNECT_DEFERRED)
	size_flags_stretch_ratio = 3.0


## The chosen slot stays chosen when an undo moves it.
func refresh() -> void:
	var chosen: TerrainTexture = _known_slots[_current()] if _current() in range(_known_slots.size()) else null
	var is_moved := _known_slots != _slots()
	_known_slots = _slots()
	if is_moved and chosen and chosen in _known_slots:
		session.set_option("texture_index", _known_slots.find(chosen))
	super()


func _slots() -> Array:
	return TextureEdits.slots_of(session.terrain)


func _rows() -> Array:
	var rows := []
	var slots := _slots()
	for index: int in range(slots.size() - 1, -1, -1):
		var slot: TerrainTexture = slots[index] if slots[index] else TerrainTexture.new()
		var hint := "Covers everything." if index == 0 else "Automatic." if slot.auto_enabled else "Only where painted."
		var title := slot.resource_name if slot.resource_name else "Texture %d" % index
		var look := {"color": slot.albedo_color, "texture": slot.albedo_texture, "visible": slot.paint_visible}
		look.is_by_hand = index > 0 and not slot.auto_enabled
		rows.append({"id": index, "name": title, "hint": "Slot %d. %s\nDrag to reorder." % [index, hint]}.merged(look))
	return rows


func _decorate(item: TreeItem, row: Dictionary) -> void:
	item.set_icon(0, row.texture if row.texture else Style.swatch(Color.WHITE, THUMBNAIL_SIDE))
	if row.texture:
		# A square from its corner shows more of its structure than the whole of it would.
		var side: float = minf(row.texture.get_width(), row.texture.get_height())
		item.set_icon_region(0, Rect2(Vector2.ZERO, Vector2.ONE * maxf(side / 3.0, minf(side, 64.0))))
	item.set_icon_modulate(0, row.color)
	item.set_icon_max_width(0, int(Style.scaled(THUMBNAIL_SIDE)))
	if row.is_by_hand:
		item.set_custom_color(0, Color(Style.color("font_color"), 0.6))
	var eye := Style.icon("GuiVisibilityVisible" if row.visible else "GuiVisibilityHidden")
	item.add_button(0, eye, 0, false, "Show or hide its paint. What its rules place stays.")


func _current() -> int:
	return session.painter.texture_index


func _choose(index: int) -> void:
	if index < 0:
		return
	_known_slots = _slots()
	session.set_option("texture_index", index)
	if session.tool == null or not session.tool.paints_caves:
		session.use_group(session.group_named("texture"))
	# Another scene's slots are not copied for a mere click.
	if TerrainStorage._is_own(session.terrain, session.terrain.control_layers) and _slots()[index]:
		EditorInterface.inspect_object(_slots()[index], "", true)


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
		_choose(_current())


func _fill_menu() -> void:
	var popup := _menu.get_popup()
	popup.clear()
	popup.add_item("Empty Slot")
	popup.add_submenu_node_item("Whole Set, with Rules", _presets)
	popup.add_separator("Starter Textures")
	for file: String in ResourceLoader.list_directory(STARTERS):
		if file.get_extension() == "tres":
			var starter: TerrainTexture = load(STARTERS + file)
			popup.add_icon_item(starter.albedo_texture, starter.resource_name)
			popup.set_item_icon_max_width(-1, int(Style.scaled(24)))
			popup.set_item_metadata(-1, starter)


func _on_starter_chosen(index: int) -> void:
	var starter: TerrainTexture = _menu.get_popup().get_item_metadata(index)
	var slot: TerrainTexture = starter.duplicate() if starter else TerrainTexture.new()
	slot.resource_name = starter.resource_name if starter else "Texture %d" % _slots().size()
	_choose(TextureEdits.add(session.edits, session.terrain, [slot]))


func _remove() -> void:
	var order := range(_slots().size())
	if _current() in order:
		order.erase(_current())
		TextureEdits.rearrange(session.edits, session.terrain, "Remove Texture Slot", order)
		_known_slots = _slots()
		session.set_option("texture_index", clampi(_current() - 1, 0, maxi(order.size() - 1, 0)))
		if EditorInterface.get_inspector().get_edited_object() is TerrainTexture:
			EditorInterface.inspect_object(_slots()[_current()] if order else session.terrain, "", true)


func _drag(at: Vector2) -> Variant:
	var item := tree.get_item_at_position(at)
	if item == null:
		return null
	var label := Label.new()
	label.text = item.get_text(0)
	tree.set_drag_preview(label)
	return {"type": DRAGGED, "index": item.get_metadata(0)}


func _can_drop(_at: Vector2, data: Variant) -> bool:
	var type: Variant = data.get("type") if data is Dictionary else null
	tree.drop_mode_flags = Tree.DROP_MODE_INBETWEEN if type == DRAGGED else Tree.DROP_MODE_ON_ITEM
	return type in [DRAGGED, "files", "files_and_dirs"]


func _on_dropped(at: Vector2, data: Variant) -> void:
	var item := tree.get_item_at_position(at)
	if data.type != DRAGGED:
		_choose(
			TextureEdits.take_files(session.edits, session.terrain, data.files, item.get_metadata(0) if item else -1)
		)
		return
	# The rows run from the last slot to the first, so above a row is after its slot.
	var is_above := item != null and at.y < tree.get_item_area_rect(item).get_center().y
	var gap: int = item.get_metadata(0) + int(is_above) if item else 0
	var index: int = gap - int(gap > data.index)
	var order := range(_slots().size())
	order.erase(data.index)
	order.insert(index, data.index)
	if index != data.index and TextureEdits.rearrange(session.edits, session.terrain, "Move Texture Slot", order):
		_choose(index)
