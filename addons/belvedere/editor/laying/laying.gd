@tool
extends RefCounted
## Hands the mouse and the view to whichever of the Landform, Water, Line and Station tools is in hand.

const Gesture := preload("gesture.gd")
const LakeTool := preload("lake_tool.gd")
const LandformTool := preload("landform_tool.gd")
const LineChoices := preload("line_choices.gd")
const LineTool := preload("line_tool.gd")
const ParallelTool := preload("parallel_tool.gd")
const Pointer := preload("../views/pointer.gd")
const RiverTool := preload("river_tool.gd")
const SeaTool := preload("sea_tool.gd")
const Session := preload("../session.gd")
const Shortcuts := preload("../shortcuts.gd")
const StationTool := preload("station_tool.gd")

var choices := LineChoices.new()
## Null when none of them is in hand.
var gesture: Gesture

var _session: Session
var _pointer: Pointer
## The tool that the gesture was made for, and the terrain.
var _made_for: Array = []


func _init(session: Session, pointer: Pointer) -> void:
	_session = session
	_pointer = pointer
	for source: Signal in [session.changed, session.rebuilt, choices.changed]:
		source.connect(_refresh)


## Returns whether the event was used.
func handle(event: InputEvent) -> bool:
	if gesture == null:
		return false
	if event is InputEventMouse:
		return gesture.handle(event)
	var was_cancelled := Shortcuts.pressed(event) == "cancel" and gesture.cancel()
	if was_cancelled:
		gesture.refresh()
	return was_cancelled


func draw(canvas: Control) -> void:
	if gesture and _session.is_painting():
		gesture.draw(canvas)


func _refresh() -> void:
	var lays := _session.tool.lays if _session.tool and _session.is_painting() else ""
	if _made_for != [lays, _session.terrain]:
		_made_for = [lays, _session.terrain]
		if gesture:
			gesture.cancel()
		gesture = _gesture_for(lays)
	if gesture:
		gesture.refresh()


func _gesture_for(lays: String) -> Gesture:
	var made: Gesture = null
	match lays:
		"line":
			made = LineTool.new(_session, _pointer, choices)
		"parallel":
			made = ParallelTool.new(_session, _pointer, choices)
		"stop", "lookout", "pad":
			made = StationTool.new(_session, _pointer)
		"river", "trace":
			made = RiverTool.new(_session, _pointer, choices)
		"lake", "outlined_lake":
			made = LakeTool.new(_session, _pointer)
		"sea":
			made = SeaTool.new(_session, _pointer)
	return LandformTool.new(_session, _pointer) if lays in LandformTool.KINDS else made
