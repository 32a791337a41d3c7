@tool
extends RefCounted
## The stroke that is being drawn. When it ends, it becomes one named entry in the editor's history.

const Edits := preload("../changes/edits.gd")
const Style := preload("../style.gd")
const Tools := preload("../tools.gd")
## A brush counts as held still after this many seconds.
const HOLD_DELAY := 0.12
## A cave brush that moves by more than this many radii at once draws no line.
const LEAP := 4.0

var _edits: Edits
var _painter: TerrainControlPainter
var _title: String
var _is_solid := false
var _has_met_ground := false
var _point := Vector3.INF
## Seconds since the brush last moved.
var _still := 0.0


func _init(edits: Edits) -> void:
	_edits = edits


func is_stroking() -> bool:
	return is_instance_valid(_painter) and _painter.is_stroking()


func begin_stroke(painter: TerrainControlPainter, tool: Tools.Tool, invert: bool, smooth: bool) -> void:
	end_stroke()
	var settings := [painter.mode, painter.invert]
	smooth = smooth and tool.smoothing != Tools.NO_MODE
	painter.mode = tool.smoothing if smooth else tool.mode
	painter.invert = painter.invert != invert
	var error := painter.begin_stroke()
	painter.mode = settings[0]
	painter.invert = settings[1]
	if error != OK:
		Style.warn(painter.get_refusal())
		return
	_painter = painter
	_is_solid = tool.is_solid
	_has_met_ground = false
	_point = Vector3.INF
	_title = "Terrain: %s%s" % [tool.title, " (Smooth)" if smooth else " (Inverted)" if invert else ""]


## `point` is infinite when the brush is off the ground.
func move_brush(point: Vector3, pressure: float) -> void:
	if not is_stroking() or point == _point:
		return
	# From a cave's mouth the mouse can leap to its far wall, and the rock between is not meant.
	if _is_solid and point.distance_to(_point) > _painter.get_brush_radius() * LEAP:
		_painter.lift_brush()
	_point = point
	_still = 0.0
	if point.is_finite():
		_has_met_ground = true
		_painter.stroke_to(point, pressure)
	else:
		_painter.lift_brush()


func pass_time(seconds: float) -> void:
	if is_stroking() and _still > HOLD_DELAY:
		_painter.hold(minf(seconds, 0.25))
	_still += seconds


func cancel_stroke() -> void:
	if is_stroking():
		_painter.cancel_stroke()


func end_stroke() -> void:
	# A click beside the terrain must not make a layer, or take an inherited scene's work from its base.
	if not _has_met_ground:
		cancel_stroke()
	var stroke := _painter.end_stroke() if is_stroking() else null
	if stroke and _painter.get_refusal():
		Style.warn(_painter.get_refusal())
	if stroke == null or stroke.is_empty() or _painter.get_target() == null:
		return
	var terrain := _painter.get_target()
	var layers := terrain.control_layers
	var history := _edits.history
	history.create_action(_title, UndoRedo.MERGE_DISABLE, terrain)
	history.add_do_method(stroke, "redo")
	if layers and layers.biomes.is_empty() and layers.get_control_maps().has("biome"):
		history.add_undo_property(layers, "biomes", layers.biomes)
		TerrainAuthoring._add_first_biomes(layers)
		history.add_do_property(layers, "biomes", layers.biomes)
	# This comes last, since control layers that the stroke made are taken away only if they are empty again.
	history.add_undo_method(stroke, "undo")
	history.commit_action(false)
