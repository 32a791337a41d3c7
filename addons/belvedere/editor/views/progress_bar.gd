@tool
extends HBoxContainer
## The progress of a slow build, an erosion or an errand, with a way to cancel it.

const Session := preload("../session.gd")
const Style := preload("../style.gd")
## A build shows its progress once it has run for this many milliseconds.
const SLOW := 300

var _session: Session
var _title: Label
var _bar := ProgressBar.new()
var _busy_since := 0
var _watched: TerrainGenerator


func _init(session: Session) -> void:
	_session = session
	name = "TerrainProgress"
	_title = Style.label(self, "")
	_bar.custom_minimum_size.x = Style.scaled(120)
	_bar.size_flags_vertical = SIZE_SHRINK_CENTER
	_bar.max_value = 1.0
	add_child(_bar)
	Style.button(self, "Stop", "Cancel", _cancel_work).name = "Cancel"
	session.changed.connect(_watch_terrain)
	session.rebuilt.connect(func() -> void: _busy_since = Time.get_ticks_msec())


func _process(_delta: float) -> void:
	var is_eroding := _session.has_terrain() and _session.terrain.is_eroding()
	if not (is_eroding or _session.has_terrain() and _session.terrain.is_generating()):
		_busy_since = Time.get_ticks_msec()
	var errand := _session.errand
	if errand.title:
		_bar.value = errand.fraction
	_title.text = errand.title if errand.title else "Eroding" if is_eroding else "Building"
	visible = not errand.title.is_empty() or Time.get_ticks_msec() - _busy_since > SLOW


func _watch_terrain() -> void:
	var terrain := _session.terrain if _session.has_terrain() else null
	for source: StringName in ["progress", "erosion_progress"]:
		if is_instance_valid(_watched):
			_watched.disconnect(source, _bar.set_value)
		if terrain:
			terrain.connect(source, _bar.set_value)
	_watched = terrain


func _cancel_work() -> void:
	_session.errand.cancel()
	if _session.has_terrain():
		_session.terrain.cancel_generation()
		_session.terrain.cancel_erosion()
