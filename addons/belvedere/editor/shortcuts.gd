@tool
extends RefCounted
## The keys. They are rebound under Editor Settings, in Shortcuts > Belvedere (before Godot 4.6, General > Belvedere).

const DEFAULTS: Dictionary[String, Key] = {
	"biome": KEY_B,
	"slope_limit": KEY_N,
	"mask": KEY_K,
	"texture": KEY_X,
	"tint": KEY_P,
	"channel": KEY_U,
	"props": KEY_Z,
	"sculpt": KEY_H,
	"level": KEY_L,
	"erode": KEY_J,
	"stamp": KEY_C,
	"cave": KEY_G,
	"landform": KEY_A,
	"water": KEY_O,
	"line": KEY_D,
	"station": KEY_S,
	"eyedropper": KEY_I,
	"cancel": KEY_ESCAPE,
	"smaller_brush": KEY_BRACKETLEFT,
	"larger_brush": KEY_BRACKETRIGHT,
	"less_opacity": KEY_MINUS,
	"more_opacity": KEY_EQUAL,
	"turn_stamp_left": KEY_COMMA,
	"turn_stamp_right": KEY_PERIOD,
}


static func register() -> void:
	var settings := EditorInterface.get_editor_settings()
	for id: String in DEFAULTS:
		var shortcut := Shortcut.new()
		shortcut.resource_name = id.capitalize()
		shortcut.events = [InputEventKey.new()]
		shortcut.events[0].keycode = DEFAULTS[id]
		if settings.has_method("add_shortcut"):
			settings.call("add_shortcut", "belvedere/" + id, shortcut)
		elif not settings.has_setting("belvedere/keys/" + id):
			settings.set_setting("belvedere/keys/" + id, shortcut)


## The id of the shortcut that an event presses, or nothing.
static func pressed(event: InputEvent) -> String:
	if event is InputEventKey and event.is_pressed():
		for id: String in DEFAULTS:
			if _shortcut(id).matches_event(event):
				return id
	return ""


## A tooltip's title with its keys.
static func titled(title: String, ids: Array[String]) -> String:
	return "%s (%s)" % [title, ", ".join(ids.map(func(id: String) -> String: return _shortcut(id).get_as_text()))]


static func _shortcut(id: String) -> Shortcut:
	var settings := EditorInterface.get_editor_settings()
	if settings.has_method("get_shortcut"):
		return settings.call("get_shortcut", "belvedere/" + id)
	return settings.get_setting("belvedere/keys/" + id)
