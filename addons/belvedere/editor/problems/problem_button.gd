@tool
extends Button
## In the top bar: the count of problems, with the icon of the worst. It opens and closes their list.

const Problems := preload("problems.gd")
const Style := preload("../style.gd")

var _problems: Problems


func _init(problems: Problems) -> void:
	_problems = problems
	name = "Problems"
	toggle_mode = true
	focus_mode = FOCUS_NONE
	theme_type_variation = "FlatButton"
	custom_minimum_size.x = Style.scaled(52)
	for state: String in ["pressed", "hover_pressed"]:
		add_theme_color_override("icon_%s_color" % state, Color.WHITE)
	toggled.connect(func(is_on: bool) -> void: _problems.is_open = is_on)
	problems.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	set_pressed_no_signal(_problems.is_open)
	disabled = _problems.all.is_empty()
	if disabled:
		icon = Style.icon("StatusSuccess")
		text = ""
		tooltip_text = "No problems"
		return
	var worst: String = _problems.all[0].severity
	icon = Style.icon(Problems.ICONS[worst])
	text = str(_problems.all.size())
	tooltip_text = "Problems\nErrors: %d\nWarnings: %d\nNotes: %d" % Problems.SEVERITIES.map(_problems.count)
