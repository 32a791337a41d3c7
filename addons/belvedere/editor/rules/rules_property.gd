@tool
extends EditorProperty
## Edits the rules of a texture or a scatter, with a card for each. A saved rule can be dropped on it.

const MapMenu := preload("map_menu.gd")
const RuleCard := preload("rule_card.gd")
const RulePreview := preload("rule_preview.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")

var _session: Session
var _preview: RulePreview
var _menu: MapMenu
var _cards := VBoxContainer.new()
var _shown: Array = []


func _init(session: Session, preview: RulePreview, holder: Object) -> void:
	_session = session
	_preview = preview
	name = "Rules"
	_menu = MapMenu.new(preview.terrain_of.bind(holder), not holder is TerrainTexture)
	_menu.name = "AddRule"
	_menu.text = "Add Rule"
	_menu.icon = Style.icon("Add")
	_menu.tooltip_text = "Limit it by a map. A saved rule can be dropped here too."
	_menu.chosen.connect(_on_map_chosen)
	_menu.set_drag_forwarding(Callable(), _can_drop, _on_dropped)
	add_child(_menu)
	add_child(_cards)
	set_bottom_editor(_cards)


func _update_property() -> void:
	var rules := _rules()
	if rules != _shown:
		_shown = rules
		for card: Node in _cards.get_children():
			_cards.remove_child(card)
			card.queue_free()
		for index: int in rules.size():
			if rules[index]:
				var card := RuleCard.new(_session, _preview, rules[index], get_edited_object())
				card.removal_requested.connect(_remove.bind(index), CONNECT_DEFERRED)
				_cards.add_child(card, true)
	_menu.disabled = read_only
	for card: RuleCard in _cards.get_children():
		card.read_only = read_only or not _may_change(card.rule)


## A rule that came with an inherited or instanced scene is saved with that scene, and not with this one.
func _may_change(rule: TerrainScatterRule) -> bool:
	var home := rule.resource_path.get_slice("::", 0)
	var root := EditorInterface.get_edited_scene_root()
	var is_in_scene := rule.is_built_in() and home.get_extension() in ["tscn", "scn"]
	return not is_in_scene or root == null or home == root.scene_file_path


func _rules() -> Array:
	return get_edited_object().get(get_edited_property()).duplicate()


func _on_map_chosen(map: Dictionary) -> void:
	var rule := TerrainScatterRule.new()
	var values := MapMenu.starting_values(map)
	for property: String in values:
		rule.set(property, values[property])
	_store("Add Rule", _rules() + [rule])


func _remove(index: int) -> void:
	var rules := _rules()
	rules.remove_at(index)
	_store("Remove Rule", rules)


func _store(title: String, rules: Array) -> void:
	var holder := get_edited_object()
	var history := _session.edits.history
	history.create_action("Terrain: " + title, UndoRedo.MERGE_DISABLE, _preview.terrain_of(holder))
	if holder is TerrainTexture and rules.size() > _shown.size():
		_session.edits.record(holder, "auto_enabled", true)
	_session.edits.record(holder, get_edited_property(), rules)
	history.commit_action()
	update_property()


func _can_drop(_at: Vector2, data: Variant) -> bool:
	var is_rule := func(path: String) -> bool: return ResourceLoader.exists(path) and load(path) is TerrainScatterRule
	return not read_only and data is Dictionary and data.get("type") == "files" and Array(data.files).all(is_rule)


func _on_dropped(_at: Vector2, data: Variant) -> void:
	_store("Add Rule", _rules() + Array(data.files).map(load))
