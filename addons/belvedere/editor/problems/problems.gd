@tool
extends Node
## The diagnostics of the terrain and its scatters, worst first, and the one that has been chosen.

signal changed

const LooseEnds := preload("loose_ends.gd")
const PropEdits := preload("../changes/prop_edits.gd")
const Session := preload("../session.gd")
const SEVERITIES: Array[String] = ["error", "warning", "note"]
const ICONS: Dictionary[String, String] = {"error": "StatusError", "warning": "StatusWarning", "note": "NodeInfo"}
## A scatter has no signal for its diagnostics, so they are read this many seconds apart.
const POLL := 0.5

var all: Array[Dictionary] = []
## One of `all`, or empty.
var chosen := {}
## Whether the list shows. It opens by itself for a new error.
var is_open := false:
	set(value):
		is_open = value
		chosen = chosen if value else {}
		changed.emit()

var _session: Session
## Finding these visits every line, so a drag does it only as often as the poll.
var _loose_ends: Array[Dictionary] = []
var _are_ends_stale := true
## Where the terrain stood when they were found. Their places are in world space, and a move may bring no build.
var _ends_found_at: Transform3D


func _init(session: Session) -> void:
	_session = session
	session.rebuilt.connect(_on_rebuilt)
	var timer := Timer.new()
	timer.wait_time = POLL
	timer.autostart = true
	timer.timeout.connect(_poll)
	add_child(timer)


func count(severity: String) -> int:
	return all.filter(func(problem: Dictionary) -> bool: return problem.severity == severity).size()


func choose(problem: Dictionary) -> void:
	chosen = problem
	changed.emit()


## Returns the node that a problem is about, or the terrain if that has gone.
func node_of(problem: Dictionary) -> Node:
	if not _session.has_terrain() or problem.is_empty():
		return null
	return _session.terrain.get_node(problem.node) if _session.terrain.has_node(problem.node) else _session.terrain


## Whether a problem is at one place, and not everywhere.
func has_place(problem: Dictionary) -> bool:
	return _session.has_terrain() and problem.get("position") not in [null, _session.terrain.global_position]


func _on_rebuilt() -> void:
	_are_ends_stale = true
	_gather()


func _poll() -> void:
	if not _session.has_terrain():
		_loose_ends = []
	elif _are_ends_stale or _ends_found_at != _session.terrain.global_transform:
		_loose_ends = LooseEnds.of(_session.terrain)
		_ends_found_at = _session.terrain.global_transform
		_are_ends_stale = false
	_gather()


func _gather() -> void:
	var found: Array[Dictionary] = []
	var unsorted := _read() if _session.has_terrain() else []
	for severity: String in SEVERITIES:
		found.append_array(unsorted.filter(func(problem: Dictionary) -> bool: return problem.severity == severity))
	if found == all:
		return
	var errors_before := count("error")
	all = found
	# A problem stays chosen while a drag changes its figures.
	var is_same := func(problem: Dictionary) -> bool:
		return problem.code == chosen.get("code") and problem.node == chosen.get("node")
	var same := all.filter(is_same)
	chosen = chosen if chosen in same else same[0] if same else {}
	is_open = not all.is_empty() and (is_open or count("error") > errors_before)


func _read() -> Array:
	var terrain := _session.terrain
	var found := []
	found.append_array(terrain.get_diagnostics())
	found.append_array(_loose_ends)
	for scatter: TerrainScatter in PropEdits.scatters_on(terrain):
		for problem: Dictionary in scatter.get_diagnostics():
			found.append(problem.merged({"node": terrain.get_path_to(scatter), "position": null}, true))
	return found
