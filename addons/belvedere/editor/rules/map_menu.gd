@tool
extends MenuButton
## Offers a terrain's maps by name, in sections.

## The map is described as `TerrainAuthoring._describe_maps` does.
signal chosen(map: Dictionary)

## This section is in the menu itself, and the rest are in submenus.
const FIRST_SECTION := "Shape"

## Returns the terrain, or null.
var _find_terrain: Callable
var _offers_textures: bool


## A texture cannot follow the textures.
func _init(find_terrain: Callable, offers_textures: bool) -> void:
	_find_terrain = find_terrain
	_offers_textures = offers_textures
	flat = false
	clip_text = true
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_horizontal = SIZE_EXPAND_FILL
	about_to_popup.connect(_fill)
	get_popup().index_pressed.connect(_on_pressed.bind(get_popup()))


## The settings that a rule starts with on a map, by property.
static func starting_values(map: Dictionary) -> Dictionary:
	var values := {"map": map.name, "invert": false, "noise_amount": 0.0, "feather": snappedf(map.feather, 0.001)}
	values.min_value = snappedf(map.start.x, 0.001) if is_finite(map.start.x) else -INF
	values.max_value = snappedf(map.start.y, 0.001) if is_finite(map.start.y) else INF
	values.ids = PackedInt32Array(map.choices.keys().slice(1, 2))
	return values


func _fill() -> void:
	var popup := get_popup()
	popup.clear(true)
	var menus: Dictionary[String, PopupMenu] = {FIRST_SECTION: popup}
	for map: Dictionary in TerrainAuthoring._describe_maps(_find_terrain.call()):
		if map.name.begins_with("texture:") and not _offers_textures:
			continue
		if map.section not in menus:
			if menus.size() == 1:
				popup.add_separator()
			menus[map.section] = PopupMenu.new()
			menus[map.section].index_pressed.connect(_on_pressed.bind(menus[map.section]))
			popup.add_submenu_node_item(map.section, menus[map.section])
		menus[map.section].add_item(map.title)
		menus[map.section].set_item_tooltip(-1, map.hint)
		menus[map.section].set_item_metadata(-1, map)


func _on_pressed(index: int, menu: PopupMenu) -> void:
	chosen.emit(menu.get_item_metadata(index))
