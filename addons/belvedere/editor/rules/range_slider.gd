@tool
extends Control
## A slider with a handle for each end of a range, which draws the share that each value is allowed.
##
## A handle that is dragged to its own end of the slider leaves the range open there. Dragging between them moves both.

signal dragged(low: float, high: float)
signal released

const Style := preload("../style.gd")
## The colour that a rule is shown in on the ground.
const INK := Color(1.0, 0.35, 0.75)
const COMPASS: Array[String] = ["N", "E", "S", "W", "N"]
const HANDLE_RADIUS := 6.0
const TRACK_HEIGHT := 18.0
## A drag moves an end in at least this many steps, each a round number.
const STEPS := 90.0

## The values at its two ends.
var limits := Vector2(0, 1)
var unit := ""
## Whether the values go round the compass, so that the ends may pass each other.
var wraps := false
var low := -INF
var high := INF
var feather := 0.0
var is_inverted := false
var read_only := false

## Whether the low and the high end are being dragged.
var _held: Array[bool] = [false, false]
var _grabbed_at := 0.0
var _grabbed_range := Vector2.ZERO


func _init() -> void:
	name = "Range"
	gui_input.connect(_on_input)
	custom_minimum_size.y = Style.scaled(TRACK_HEIGHT + 20)
	mouse_default_cursor_shape = CURSOR_HSIZE
	tooltip_text = "Drag an end, or the whole range. An end at the slider's edge has no limit."


func is_dragging() -> bool:
	return _held.has(true)


## The round number that a drag moves by.
func step() -> float:
	return pow(10.0, floorf(log((limits.y - limits.x) / STEPS) / log(10.0) + 0.001))


## The place of a value along the slider, in pixels.
func place_of(value: float) -> float:
	var margin := Style.scaled(HANDLE_RADIUS)
	return remap(clampf(value, limits.x, limits.y), limits.x, limits.y, margin, size.x - margin)


func _value_at(place: float) -> float:
	return remap(place, place_of(limits.x), place_of(limits.y), limits.x, limits.y)


func _on_input(event: InputEvent) -> void:
	if read_only:
		return
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		if event.pressed:
			_grab(event.position.x)
		elif is_dragging():
			_held = [false, false]
			released.emit()
	elif event is InputEventMouseMotion and is_dragging():
		_drag_to(event.position.x)


func _grab(place: float) -> void:
	var to_low := absf(place - place_of(low))
	var to_high := absf(place - place_of(high))
	var is_on_handle := minf(to_low, to_high) <= Style.scaled(HANDLE_RADIUS + 3)
	var is_between := _excess(_value_at(place)) <= 0.0 and is_finite(low) and is_finite(high)
	# Of two handles in one place, the one is taken that has room to move.
	var takes_low := to_low < to_high or to_low == to_high and (place < place_of(low) or low >= limits.y)
	_held = [takes_low, not takes_low]
	_grabbed_at = _value_at(place)
	_grabbed_range = Vector2(low, high)
	if is_between and not is_on_handle:
		_held = [true, true]
	elif not is_on_handle:
		_drag_to(place)


func _drag_to(place: float) -> void:
	var value := snappedf(clampf(_value_at(place), limits.x, limits.y), step())
	if not _held.has(false):
		_shift(snappedf(value - _grabbed_at, step()))
	elif wraps:
		dragged.emit(value if _held[0] else low, value if _held[1] else high)
	elif _held[0]:
		dragged.emit(-INF if value <= limits.x else minf(value, high), high)
	else:
		dragged.emit(low, INF if value >= limits.y else maxf(value, low))


func _shift(by: float) -> void:
	var ends := [_grabbed_range.x + by, _grabbed_range.y + by]
	if wraps and _grabbed_range != limits:
		dragged.emit(snappedf(fposmod(ends[0], limits.y), step()), snappedf(fposmod(ends[1], limits.y), step()))
	elif not wraps:
		dragged.emit(snappedf(ends[0], step() / 10.0), snappedf(ends[1], step() / 10.0))


## How far a value lies outside the range.
func _excess(value: float) -> float:
	if not wraps:
		return maxf(low - value, value - high)
	var end := high if high >= low else high + limits.y
	return absf(wrapf(value - (low + end) / 2.0, -limits.y / 2.0, limits.y / 2.0)) - (end - low) / 2.0


func _draw() -> void:
	var height := Style.scaled(TRACK_HEIGHT)
	var start := place_of(limits.x)
	var end := place_of(limits.y)
	draw_rect(Rect2(start, 0, end - start, height), Style.color("dark_color_3"))
	for column: int in range(int(start), int(end)):
		var excess := _excess(_value_at(column + 0.5))
		var share := 1.0 if excess <= 0.0 else maxf(1.0 - excess / maxf(feather, 1e-9), 0.0)
		share = 1.0 - share if is_inverted else share
		draw_rect(Rect2(column, height * (1.0 - share), 1, height * share), Color(INK, 0.35 if read_only else 0.7))
	if low == high or high <= limits.x or low >= limits.y:
		# A range of one value would be hidden behind its handles.
		var radius := Style.scaled(HANDLE_RADIUS + 1)
		draw_rect(Rect2(place_of(high) - radius, 0, radius * 2, height), Color(INK, 0.0 if is_inverted else 0.7))
	_draw_labels(size.y - Style.scaled(1))
	for value: float in [low, high]:
		var ink := Style.color("font_color")
		draw_line(Vector2(place_of(value), 0), Vector2(place_of(value), height), ink, Style.scaled(2))
		draw_circle(Vector2(place_of(value), height / 2), Style.scaled(HANDLE_RADIUS - 1), ink, true, -1, true)


func _draw_labels(baseline: float) -> void:
	var font := get_theme_font("font", "Label")
	var font_size := int(Style.scaled(11))
	var count := COMPASS.size() if wraps else 3
	for index: int in count:
		var along := index / (count - 1.0)
		var number := String.num(snappedf(lerpf(limits.x, limits.y, along), step())).trim_suffix(".0")
		var text := COMPASS[index] if wraps else number + (" m" if unit == "m" else unit)
		var room := size.x - font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
		var ink := Color(Style.color("font_color"), 0.6)
		draw_string(font, Vector2(room * along, baseline), text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, ink)
