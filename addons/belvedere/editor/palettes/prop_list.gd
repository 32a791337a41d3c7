@tool
extends "named_list.gd"
## The terrain's scatters, with how many props each has.

const PropEdits := preload("../changes/prop_edits.gd")

var _chosen := 0


func _init(own_session: Session) -> void:
	super(own_session, "Props", "Press + to add a scatter, and give its item a mesh or a scene.")
	var tooltip := "Paint the chosen props on, or with Ctrl off.\nThey get a mask, and grow only where it is painted."
	Style.button(header, "painter", tooltip, _paint).name = "Paint"
	Style.button(header, "Edit", "Select the chosen scatter, to edit its items and rules", _inspect).name = "Edit"
	Style.button(header, "Add", "Add a scatter", _add).name = "Add"
	var timer := Timer.new()
	timer.wait_time = 0.5
	timer.autostart = true
	timer.timeout.connect(_recount)
	add_child(timer)


func _recount() -> void:
	if is_visible_in_tree() and session.has_terrain():
		refresh()


func _scatter() -> TerrainScatter:
	var scatters := PropEdits.scatters_on(session.terrain)
	return scatters[_chosen] if _chosen < scatters.size() else null


func _rows() -> Array:
	var rows := []
	for scatter: TerrainScatter in PropEdits.scatters_on(session.terrain):
		var problems := scatter.get_diagnostics().map(func(found: Dictionary) -> String: return found.message)
		var hint := (
			"\n".join(problems)
			if problems
			else "Near the viewer." if scatter.near_viewer_only else "On the whole terrain."
		)
		rows.append(
			{
				"id": rows.size(),
				"name": scatter.name,
				"count": scatter.get_count(),
				"hint": hint,
				"warns": not problems.is_empty()
			}
		)
	return rows


func _decorate(item: TreeItem, row: Dictionary) -> void:
	item.set_suffix(0, " %d" % row.count)
	item.set_icon(0, Style.icon("NodeWarning" if row.warns else "props"))


func _current() -> int:
	return _chosen


func _choose(index: int) -> void:
	_chosen = index


func _rename(index: int, text: String) -> void:
	session.edits.set_property(
		session.terrain, "Rename Scatter", PropEdits.scatters_on(session.terrain)[index], "name", text
	)


func _inspect() -> void:
	if _scatter():
		EditorInterface.inspect_object(_scatter(), "", true)


func _add() -> void:
	var scatter := PropEdits.add_scatter(session.edits, session.terrain)
	_chosen = PropEdits.scatters_on(session.terrain).find(scatter)
	# The item, not the node: inspecting a node selects it, which would put the tools away.
	EditorInterface.inspect_object(scatter.items[0], "", true)


func _paint() -> void:
	var index := PropEdits.mask_of(session.edits, _scatter()) if _scatter() else -1
	if index >= 0:
		session.set_option("mask_index", index)
		session.use_group(session.group_named("mask"))
