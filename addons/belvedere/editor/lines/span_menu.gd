@tool
extends PopupMenu
## Asks what a stretch of a rail should be, and keeps the answer in the rail's `rail_forced_spans`.

const Session := preload("../session.gd")
const META := "rail_forced_spans"
## The titles, and the kinds that they force.
const CHOICES := {"Tunnel": "tunnel", "Bridge": "bridge", "Cutting or Embankment": "ground", "Automatic": ""}

var _session: Session
var _rail: Node
var _stretch: Vector2


func _init(session: Session) -> void:
	_session = session
	name = "SpanMenu"
	for title: String in CHOICES:
		add_item(title)
	index_pressed.connect(_force)


## The spans that a rail's metadata forces, without any that are malformed.
static func forced_on(rail: Node) -> Array:
	var is_span := func(own: Variant) -> bool:
		return own is Dictionary and [own.get("start"), own.get("end")].all(_is_number) and own.has("kind")
	var spans: Variant = rail.get_meta(META, []) if rail else []
	return spans.filter(is_span) if spans is Array else []


static func _is_number(value: Variant) -> bool:
	return value is float or value is int


## `stretch` is two offsets along the line.
func ask(rail: Node, stretch: Vector2, at: Vector2) -> void:
	_rail = rail
	_stretch = stretch
	popup(Rect2i(at, Vector2i.ZERO))


func _force(index: int) -> void:
	var spans := []
	for span: Dictionary in forced_on(_rail):
		for left: Dictionary in [{"end": minf(span.end, _stretch.x)}, {"start": maxf(span.start, _stretch.y)}]:
			spans.append(span.merged(left, true))
	spans.append({"kind": CHOICES.values()[index], "start": _stretch.x, "end": _stretch.y})
	spans = spans.filter(func(span: Dictionary) -> bool: return span.kind and span.start < span.end)
	var title := "Make Stretch " + get_item_text(index)
	_session.edits.set_property(_rail, title, _rail, "metadata/" + META, spans if spans else null)
