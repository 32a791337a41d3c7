@tool
extends HBoxContainer
## The progress of a slow build, an erosion, a scatter or an errand, with a way to cancel it.

const PropEdits := preload("../changes/prop_edits.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
## A build shows its progress once it has run for this many milliseconds.
const SLOW := 300
## Props follow the camera too, so their placing is shown only once it has run for this long.
const SLOW_PROPS := 2000
const PLACING := "Placing props..."

var _session: Session
var _title: Label
var _bar := ProgressBar.new()
var _cancel: Button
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
	_cancel = Style.button(self, "Stop", "Cancel", _cancel_work)
	_cancel.name = "Cancel"
	session.changed.connect(_watch_terrain)
	session.rebuilt.connect(func() -> void: _busy_since = Time.get_ticks_msec())


func _process(_delta: float) -> void:
	var errand := _session.errand
	var work := _work()
	if work.is_empty():
		_busy_since = Time.get_ticks_msec()
	if errand.title:
		_bar.value = errand.fraction
	_title.text = errand.title if errand.title else work
	var is_placing := _title.text == PLACING
	_bar.visible = not is_placing
	_cancel.visible = not is_placing
	visible = not errand.title.is_empty() or Time.get_ticks_msec() - _busy_since > (SLOW_PROPS if is_placing else SLOW)


## Returns what the terrain is busy with, or nothing.
func _work() -> String:
	if not _session.has_terrain():
		return ""
	if _session.terrain.is_eroding():
		return "Eroding"
	if _session.terrain.is_generating():
		return "Building"
	var is_placing := func(scatter: TerrainScatter) -> bool: return scatter.is_scattering()
	return PLACING if PropEdits.scatters_on(_session.terrain).any(is_placing) else ""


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
