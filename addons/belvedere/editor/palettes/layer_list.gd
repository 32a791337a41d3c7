@tool
extends "named_list.gd"
## The stack of edit layers, topmost first.

enum Item { MOVE_UP, MOVE_DOWN, DUPLICATE, MERGE_DOWN, CLEAR, INSPECT, ERODE_AGAIN }
enum Toggle { VISIBLE, LOCKED }

const Field := preload("../field.gd")

var _menu := MenuButton.new()
var _strength := Field.new(TerrainEditLayer.new(), "height_alpha", "Strength")
var _takes_masks := CheckBox.new()


func _init(given_session: Session) -> void:
	super(given_session, "Layers", "Sculpting makes the first layer.")
	_menu.icon = Style.icon("GuiTabMenuHl")
	_menu.tooltip_text = "More for the chosen layer"
	_menu.about_to_popup.connect(_fill_menu)
	_menu.get_popup().id_pressed.connect(apply)
	header.add_child(_menu)
	Style.button(header, "Add", "Add a layer", _add).name = "Add"
	Style.button(header, "Remove", "Delete the chosen layer", _remove).name = "Remove"
	tree.button_clicked.connect(_on_toggled, CONNECT_DEFERRED)
	_strength.edited.connect(func(alpha: float) -> void: _set_on(_current(), "Layer Strength", "height_alpha", alpha))
	add_child(_strength)
	_takes_masks.text = "Paint Into Layer"
	_takes_masks.tooltip_text = "Keep mask paint in the chosen layer, so that it is hidden and faded with it."
	_takes_masks.toggled.connect(func(on: bool) -> void: session.masks_into_layer = on)
	add_child(_takes_masks)


func refresh() -> void:
	super()
	var paints_masks := session.tool != null and session.tool.group == "mask"
	_takes_masks.visible = paints_masks and _chosen() != null
	_strength.visible = _chosen() != null and not paints_masks
	_menu.disabled = _chosen() == null
	if _chosen():
		_strength.show_value(_chosen().height_alpha)


func apply(item: Item) -> void:
	if not _claim():
		return
	var layers := session.terrain.edit_layers.duplicate()
	var index := _current()
	var layer := _chosen()
	match item:
		Item.MOVE_UP, Item.MOVE_DOWN:
			layers.insert(index + (1 if item == Item.MOVE_UP else -1), layers.pop_at(index))
			session.edits.change_layers(session.terrain, "Move Layer", layers)
		Item.DUPLICATE:
			session.layer = layer.copy()
			session.layer.resource_name += " Copy"
			layers.insert(index + 1, session.layer)
			session.edits.change_layers(session.terrain, "Duplicate Layer", layers)
		Item.MERGE_DOWN:
			session.layer = layers[index - 1]
			var merged := session.layer.copy()
			if merged.merge(layers.pop_at(index)) != OK:
				Style.warn("The layers were not merged. The Output panel says why.")
				return
			session.edits.change_layers(session.terrain, "Merge Layer Down", layers, session.layer, merged)
		Item.CLEAR:
			var cleared := layer.copy()
			cleared.clear()
			session.edits.change_layers(session.terrain, "Clear Layer", layers, layer, cleared)
		Item.INSPECT:
			EditorInterface.inspect_object(layer, "", true)
		Item.ERODE_AGAIN:
			session.erosion_requested.emit(layer)


func _rows() -> Array:
	var rows := []
	for index: int in range(session.terrain.edit_layers.size() - 1, -1, -1):
		var layer: TerrainEditLayer = session.terrain.edit_layers[index]
		var row := {"id": index, "name": "Empty", "hint": "There is no layer here."}
		if layer:
			row.name = layer.resource_name if layer.resource_name else "Layer %d" % index
			row.hint = "%d chunks. %s" % [layer.get_chunk_count(), layer.get_refusal()]
			var size_text := "Did not load" if layer.get_error() else _size_text(layer.get_byte_size())
			size_text = "Stale" if session.terrain.is_erosion_stale(layer) else size_text
			row.merge({"size": size_text, "visible": layer.visible, "locked": layer.locked})
		rows.append(row)
	return rows


func _size_text(bytes: int) -> String:
	return "%d KB" % (bytes / 1024) if bytes < 1000 * 1024 else "%.0f MB" % (bytes / 1048576.0)


func _decorate(item: TreeItem, row: Dictionary) -> void:
	if "size" in row:
		item.set_suffix(0, " " + row.size)
		item.add_button(0, Style.icon("Lock" if row.locked else "Unlock"), Toggle.LOCKED, false, "Lock or unlock")
		item.set_button_color(0, 0, Color(1, 1, 1, 1.0 if row.locked else 0.3))
		item.add_button(
			0,
			Style.icon("GuiVisibilityVisible" if row.visible else "GuiVisibilityHidden"),
			Toggle.VISIBLE,
			false,
			"Show or hide"
		)


func _chosen() -> TerrainEditLayer:
	return session.current_layer()


func _current() -> int:
	return session.terrain.edit_layers.find(_chosen())


func _choose(index: int) -> void:
	session.choose_layer(session.terrain.edit_layers[index])


func _rename(index: int, text: String) -> void:
	_set_on(index, "Rename Layer", "resource_name", text)


## Makes inherited layers the scene's own. Returns false if they may not be changed from this scene.
func _claim() -> bool:
	return session.edits.storage.claim(session.terrain, "edit_layers")


func _set_on(index: int, title: String, property: String, value: Variant) -> void:
	if index >= 0 and session.terrain.edit_layers[index] and _claim():
		var layer: TerrainEditLayer = session.terrain.edit_layers[index]
		session.edits.set_property(session.terrain, title, layer, property, value, value is float)


func _on_toggled(item: TreeItem, _column: int, toggle: Toggle, _button: int) -> void:
	var index: int = item.get_metadata(0)
	var property := "visible" if toggle == Toggle.VISIBLE else "locked"
	_set_on(
		index, "Toggle Layer " + property.capitalize(), property, not session.terrain.edit_layers[index].get(property)
	)


func _fill_menu() -> void:
	var layers := session.terrain.edit_layers
	var below: TerrainEditLayer = layers[_current() - 1] if _current() > 0 else null
	var editable := not _chosen().locked and _chosen().get_error().is_empty()
	var allowed := {
		Item.MOVE_UP: _current() < layers.size() - 1,
		Item.MOVE_DOWN: _current() > 0,
		Item.MERGE_DOWN: editable and _chosen().visible and below != null and below.get_refusal().is_empty(),
		Item.DUPLICATE: _chosen().get_error().is_empty(),
		Item.CLEAR: editable,
		Item.ERODE_AGAIN: editable and _chosen().kind == TerrainEditLayer.KIND_EROSION,
	}
	var popup := _menu.get_popup()
	popup.clear()
	for title: String in Item:
		popup.add_item(title.capitalize(), Item[title])
		popup.set_item_disabled(-1, not allowed.get(Item[title], true))


func _add() -> void:
	if not _claim():
		return
	var layers := session.terrain.edit_layers.duplicate()
	session.layer = TerrainEditLayer.new()
	session.layer.resource_name = "Layer %d" % (layers.size() + 1)
	layers.append(session.layer)
	session.edits.change_layers(session.terrain, "Add Layer", layers)


func _remove() -> void:
	if not _claim():
		return
	var layers := session.terrain.edit_layers.duplicate()
	if _chosen() and _chosen().locked:
		Style.warn(_chosen().get_refusal())
	elif _current() >= 0:
		layers.remove_at(_current())
		session.edits.change_layers(session.terrain, "Delete Layer", layers)
