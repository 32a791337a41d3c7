@tool
extends GridContainer
## One button for each group of brushes, the eyedropper, and a way to put the brush down.

const Session := preload("../session.gd")
const Shortcuts := preload("../shortcuts.gd")
const Style := preload("../style.gd")
const Tools := preload("../tools.gd")
const INSPECTOR_COLUMNS := 7

var _session: Session
var _follows_selection: bool
var _buttons: Dictionary[String, Button] = {}


## The inspector's strip lies flat, and stays whatever is selected.
func _init(session: Session, in_viewport: bool = true) -> void:
	_session = session
	_follows_selection = in_viewport
	columns = 1 if in_viewport else INSPECTOR_COLUMNS
	name = "TerrainTools"
	add_theme_constant_override("h_separation", 0)
	add_theme_constant_override("v_separation", 0)
	_add("cancel", "ToolSelect", "Put the Brush Down", session.use.bind(null))
	for group: Tools.Group in session.groups:
		if in_viewport or not group.tools[0].lays:
			_add(group.id, group.id, group.title, session.use_group.bind(group))
	_add("eyedropper", "ColorPick", "Pick the Value Under the Cursor", _toggle_picking)
	session.changed.connect(_refresh)
	_refresh()


func _add(id: String, icon: String, title: String, pressed: Callable) -> void:
	var button := Style.button(self, icon, Shortcuts.titled(title, [id]), pressed)
	button.name = id
	button.toggle_mode = true
	button.custom_minimum_size = Vector2.ONE * Style.scaled(28)
	button.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_buttons[id] = button


func _toggle_picking() -> void:
	_session.set_picking(not _session.picking)


func _refresh() -> void:
	visible = _session.is_painting() or not _follows_selection
	var current := _session.tool.group if _session.tool else "cancel"
	for id: String in _buttons:
		_buttons[id].set_pressed_no_signal(id == current or id == "eyedropper" and _session.picking)
