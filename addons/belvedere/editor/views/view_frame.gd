@tool
extends Control
## Floats the tools over the 3D views, so that the views keep their size whatever is selected or in hand.

const Progress := preload("progress_bar.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
## Pixels from the top that are left to the editor's own view menu, and to its axis gizmo.
const UNDER_MENU := 48.0
const UNDER_GIZMO := 100.0
const MARGIN := 6.0

var _session: Session
var _map: Control
var _strip: PanelContainer
var _panel: PanelContainer
var _bars: PanelContainer
var _chooser: PanelContainer
var _progress: PanelContainer


## Each part shows and hides itself. `panel` also gives `wanted_size()`, and `strip` has a button for each child.
func _init(session: Session, map: Control, strip: Control, panel: Control, bars: Control, chooser: Control) -> void:
	_session = session
	name = "TerrainFrame"
	mouse_filter = MOUSE_FILTER_IGNORE
	clip_contents = true
	# After its parts, so that no card shows for a frame with nothing on it.
	process_priority = 1
	set_anchors_preset(PRESET_FULL_RECT)
	_map = map
	add_child(map)
	_strip = _float(strip, 2.0)
	_panel = _float(panel, 6.0)
	_bars = _float(bars, 3.0)
	_chooser = _float(chooser, 14.0)
	_progress = _float(Progress.new(session), 4.0)


func _process(_delta: float) -> void:
	for card: PanelContainer in [_strip, _panel, _bars, _chooser, _progress]:
		card.visible = card.get_child(0).visible
	_panel.visible = _panel.visible and not _chooser.visible
	var margin := Style.scaled(MARGIN)
	var bars_height := _bars.get_combined_minimum_size().y if _bars.visible else 0.0
	var floor_y := size.y - bars_height - margin
	_place(_bars, Rect2(0, size.y - bars_height, size.x, bars_height))
	_place(_map, Rect2(Vector2.ZERO, size))
	_place_strip(Vector2(margin, Style.scaled(UNDER_MENU)), floor_y)
	var top := Style.scaled(UNDER_GIZMO)
	var panel_size: Vector2 = _panel.get_child(0).wanted_size() + Vector2.ONE * 2.0 * margin
	panel_size.y = minf(panel_size.y, floor_y - top)
	panel_size = panel_size.max(_panel.get_combined_minimum_size())
	_place(_panel, Rect2(Vector2(size.x - margin - panel_size.x, minf(top, floor_y - panel_size.y)), panel_size))
	var chooser_size := _chooser.get_combined_minimum_size()
	_place(_chooser, Rect2(((size - chooser_size) / 2.0).max(Vector2.ZERO), chooser_size))
	var progress_size := _progress.get_combined_minimum_size()
	_place(_progress, Rect2(Vector2((size.x - progress_size.x) / 2.0, margin), progress_size))
	var covered := Vector2(_strip.get_rect().end.x if _strip.visible else 0.0, bars_height)
	_session.cover_view(covered)


## It takes more columns when the view is too low for one.
func _place_strip(corner: Vector2, floor_y: float) -> void:
	var grid: GridContainer = _strip.get_child(0)
	var rows := maxi(floori((floor_y - corner.y) / grid.get_child(0).size.y) if grid.get_child(0).size.y else 1, 1)
	grid.columns = ceili(grid.get_child_count() / float(rows))
	_place(_strip, Rect2(corner, _strip.get_combined_minimum_size()))


func _place(part: Control, rect: Rect2) -> void:
	if part.visible and part.get_rect() != rect:
		part.position = rect.position.round()
		part.size = rect.size.round()


func _float(content: Control, padding: float) -> PanelContainer:
	var box := StyleBoxFlat.new()
	box.bg_color = Color(Style.color("base_color"), 0.94)
	box.set_corner_radius_all(int(Style.scaled(4)))
	box.set_content_margin_all(Style.scaled(padding))
	var card := PanelContainer.new()
	card.add_theme_stylebox_override("panel", box)
	card.add_child(content)
	add_child(card)
	return card
