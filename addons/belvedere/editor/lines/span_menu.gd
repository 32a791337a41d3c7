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


## `stretch` is two offsets along the line.
func ask(rail: Node, stretch: Vector2, at: Vector2) -> void:
	_rail = rail
	_stretch = stretch
	popup(Rect2i(at, Vector2i.ZERO))


func _force(index: int) -> void:
	var spans := TerrainAuthoring._force_span(_rail, CHOICES.values()[index], _stretch.x, _stretch.y)
	var title := "Make Stretch " + get_item_text(index)
	_session.edits.set_property(_rail, title, _rail, "metadata/" + META, spans if spans else null)
