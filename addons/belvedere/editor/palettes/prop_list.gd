@tool
extends "named_list.gd"
## The terrain's scatters, with how many props each has. Meshes and scenes can be dropped on a row to join that
## scatter, or below the rows for a new one.

const PropEdits := preload("../changes/prop_edits.gd")
const Selection := preload("../selection.gd")
const StarterScatters := preload("../props/starter_scatters.gd")
const Thumbnails := preload("../props/thumbnails.gd")
const THUMBNAIL_SIDE := 36

var _chosen := 0
var _menu := MenuButton.new()
var _thumbnails := Thumbnails.new()


func _init(given_session: Session) -> void:
	super(given_session, "Props", "Drop meshes or scenes here, or press + for forests, grass and rocks.")
	var tooltip := "Paint the chosen props on, or with Ctrl off.\nThey get a mask, and grow only where it is painted."
	Style.button(header, "painter", tooltip, _paint).name = "Paint"
	_menu.name = "Add"
	_menu.icon = Style.icon("Add")
	_menu.tooltip_text = "Add a scatter. You can also drop meshes or scenes on the list."
	for title: String in StarterScatters.KINDS:
		_menu.get_popup().add_item(title)
	_menu.get_popup().add_separator()
	_menu.get_popup().add_item("Empty Scatter")
	_menu.get_popup().index_pressed.connect(_add)
	header.add_child(_menu)
	Style.button(header, "Remove", "Remove the chosen scatter", _remove).name = "Remove"
	tree.set_drag_forwarding(Callable(), _can_drop, _on_dropped)
	size_flags_stretch_ratio = 2.0
	var timer := Timer.new()
	timer.wait_time = 0.5
	timer.autostart = true
	timer.timeout.connect(_recount)
	add_child(timer)


func _recount() -> void:
	if session.is_painting() and is_visible_in_tree():
		refresh()


func _scatter() -> TerrainScatter:
	var scatters := PropEdits.scatters_on(session.terrain)
	return scatters[_chosen] if _chosen < scatters.size() else null


func _rows() -> Array:
	var rows := []
	for scatter: TerrainScatter in PropEdits.scatters_on(session.terrain):
		var problems := scatter.get_diagnostics().map(func(found: Dictionary) -> String: return found.message)
		var items := scatter.items.filter(is_instance_valid)
		var place := "Near the viewer" if scatter.near_viewer_only else "On the whole terrain"
		var hint := (
			"\n".join(problems).replace(". ", ".\n")
			if problems
			else "%s: %s." % [place, ", ".join(items.map(_name_of))]
		)
		var row := {"id": rows.size(), "name": scatter.name, "hint": hint, "warns": not problems.is_empty()}
		row.count = -1 if scatter.near_viewer_only else scatter._get_count_so_far()
		row.picture = _thumbnails.of(items[0], int(Style.scaled(THUMBNAIL_SIDE))) if items else null
		rows.append(row)
		if scatter in EditorInterface.get_selection().get_selected_nodes():
			_chosen = row.id
	return rows


func _name_of(item: TerrainScatterItem) -> String:
	var source: Resource = item.scene if item.scene else item.mesh
	if item.resource_name or source == null:
		return item.resource_name if item.resource_name else "an empty item"
	return source.get_class() if source.is_built_in() else source.resource_path.get_file().get_basename().capitalize()


func _decorate(item: TreeItem, row: Dictionary) -> void:
	if row.count >= 0:
		item.set_suffix(0, " %d" % row.count if row.count < 10000 else " %dk" % roundi(row.count / 1000.0))
	item.set_icon(0, row.picture if row.picture else Style.icon("props"))
	if row.warns:
		item.add_button(0, Style.icon("NodeWarning"), 0, false, row.hint)


func _current() -> int:
	return _chosen


func _choose(index: int) -> void:
	_chosen = index
	Selection.open(_scatter())


func _rename(index: int, text: String) -> void:
	PropEdits.rename(session.edits, session.terrain, PropEdits.scatters_on(session.terrain)[index], text)


func _add(index: int) -> void:
	if index < StarterScatters.KINDS.size():
		_put(
			StarterScatters.make(
				session.terrain, StarterScatters.KINDS.keys()[index], PropEdits.scatters_on(session.terrain)
			)
		)
		return
	var scatter := TerrainAuthoring._make_scatter([TerrainScatterItem.new()])
	scatter.name = "Scatter"
	PropEdits.add_scatter(session.edits, session.terrain, scatter)
	_chosen = PropEdits.scatters_on(session.terrain).find(scatter)
	EditorInterface.inspect_object(scatter.items[0], "", true)


func _put(scatter: TerrainScatter) -> void:
	PropEdits.add_scatter(session.edits, session.terrain, scatter)
	_choose(PropEdits.scatters_on(session.terrain).find(scatter))


func _remove() -> void:
	var scatter := _scatter()
	var terrain := session.terrain
	var root := EditorInterface.get_edited_scene_root()
	if scatter == null:
		return
	if scatter.owner != root or _comes_with_base(scatter):
		Style.warn("%s belongs to another scene. Open that to remove it, or set its density to 0." % scatter.name)
		return
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(terrain)
	var history := session.edits.history
	history.create_action("Terrain: Remove Scatter", UndoRedo.MERGE_DISABLE, terrain)
	for other: TerrainScatter in PropEdits.scatters_on(terrain):
		var is_kept := func(path: NodePath) -> bool: return other.get_node_or_null(path) != scatter
		if not other.avoid_paths.all(is_kept):
			session.edits.record(other, "avoid_paths", other.avoid_paths.filter(is_kept))
	session.edits.record_removal(scatter)
	history.commit_action()
	_chosen = maxi(_chosen - 1, 0)


## Whether the scene that the edited one inherits from has a node.
func _comes_with_base(node: Node) -> bool:
	var root := node.owner
	var packed: PackedScene = load(root.scene_file_path) if root.scene_file_path else null
	var path := str(root.get_path_to(node))
	while packed:
		packed = packed.get_state().get_node_instance(0)
		for index: int in packed.get_state().get_node_count() if packed else 0:
			if str(packed.get_state().get_node_path(index)).trim_prefix("./") == path:
				return true
	return false


func _can_drop(_at: Vector2, data: Variant) -> bool:
	tree.drop_mode_flags = Tree.DROP_MODE_ON_ITEM
	return data is Dictionary and data.get("type") == "files"


func _on_dropped(at: Vector2, data: Variant) -> void:
	var row := tree.get_item_at_position(at)
	var items := PropEdits.items_from(session.edits, data.files)
	if items.is_empty():
		return
	if row == null:
		var made := TerrainAuthoring._make_scatter(items)
		made.name = _name_of(items[0]).validate_node_name()
		PropEdits.fit_among(made, session.terrain, PropEdits.scatters_on(session.terrain))
		_put(made)
		return
	var scatter: TerrainScatter = PropEdits.scatters_on(session.terrain)[row.get_metadata(0)]
	var has_source := func(item: TerrainScatterItem) -> bool: return item != null and (item.mesh or item.scene)
	session.edits.set_property(session.terrain, "Add Props", scatter, "items", scatter.items.filter(has_source) + items)
	_choose(row.get_metadata(0))


func _paint() -> void:
	var index := PropEdits.mask_of(session.edits, _scatter()) if _scatter() else -1
	if index >= 0:
		session.set_option("mask_index", index)
		session.use_group(session.group_named("mask"))
