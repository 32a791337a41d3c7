@tool
extends VBoxContainer
## A titled list whose rows are chosen with a click and renamed with a double click.
##
## Subclasses give `_rows()`, `_current()`, `_choose(id)` and `_rename(id, name)`.

const Session := preload("../session.gd")
const Style := preload("../style.gd")
const ROOM_TO_DROP := 30.0

var session: Session
var header := HBoxContainer.new()
var tree := Tree.new()

var _shown: Array = []
var _when_empty: Label


func _init(given_session: Session, title: String, when_empty := "") -> void:
	session = given_session
	name = title
	size_flags_vertical = SIZE_EXPAND_FILL
	Style.label(header, title).size_flags_horizontal = SIZE_EXPAND_FILL
	header.add_theme_constant_override("separation", 0)
	add_child(header)
	tree.hide_root = true
	tree.hide_folding = true
	tree.allow_reselect = true
	tree.scroll_horizontal_enabled = false
	tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	tree.size_flags_vertical = SIZE_EXPAND_FILL
	tree.custom_minimum_size.y = Style.scaled(72)
	tree.item_mouse_selected.connect(_on_clicked, CONNECT_DEFERRED)
	tree.item_activated.connect(tree.edit_selected.bind(true))
	tree.item_edited.connect(_on_edited)
	add_child(tree)
	_when_empty = Style.label(tree, when_empty, true)
	_when_empty.autowrap_mode = TextServer.AUTOWRAP_WORD
	_when_empty.set_anchors_preset(PRESET_TOP_WIDE)


func refresh() -> void:
	var rows := _rows()
	_when_empty.visible = rows.is_empty()
	# Making the rows again would end a rename that is being typed.
	if rows != _shown and not _is_renaming():
		_shown = rows
		tree.clear()
		tree.create_item()
		for row: Dictionary in rows:
			var item := tree.create_item()
			item.set_metadata(0, row.id)
			item.set_text(0, row.name)
			item.set_tooltip_text(0, row.hint + "\nDouble-click to rename.")
			_decorate(item, row)
	for item: TreeItem in tree.get_root().get_children() if tree.get_root() else []:
		if item.get_metadata(0) != _current():
			item.deselect(0)
		elif not item.is_selected(0):
			item.select(0)


## Returns the pixels beyond its least height that would show every row, and an empty one to drop things on.
func hidden_height() -> float:
	var rows := tree.get_root().get_child_count() if tree.get_root() else 0
	var row_height := tree.get_item_area_rect(tree.get_root().get_first_child()).size.y if rows else 0.0
	var spacing := tree.get_theme_constant("v_separation")
	return maxf((row_height + spacing) * rows + Style.scaled(ROOM_TO_DROP) - tree.custom_minimum_size.y, 0.0)


func _is_renaming() -> bool:
	var is_open := func(child: Node) -> bool: return child is Popup and child.visible
	return tree.get_children(true).any(is_open)


## Each has at least `id`, `name` and `hint`.
func _rows() -> Array:
	return []


func _decorate(item: TreeItem, row: Dictionary) -> void:
	item.set_icon(0, Style.swatch(row.color))


func _current() -> int:
	return -1


func _choose(_id: int) -> void:
	pass


func _rename(_id: int, _text: String) -> void:
	pass


func _on_clicked(_position: Vector2, _button: int) -> void:
	if tree.get_selected():
		_choose(tree.get_selected().get_metadata(0))


func _on_edited() -> void:
	var item := tree.get_edited()
	_shown = []
	if item.get_text(0).strip_edges():
		_rename.call_deferred(item.get_metadata(0), item.get_text(0).strip_edges())
	refresh.call_deferred()
