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
var _note: Label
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
	var column := VBoxContainer.new()
	column.add_child(_cards)
	_note = Style.label(column, "", true)
	_note.name = "Note"
	_note.autowrap_mode = TextServer.AUTOWRAP_WORD
	add_child(column)
	set_bottom_editor(column)


func _process(_delta: float) -> void:
	var holder := get_edited_object()
	_note.text = _other_limits(holder) if holder is TerrainTexture else ""
	_note.visible = not _note.text.is_empty()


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


## Says what limits a texture besides its rules, since that is folded away below them.
func _other_limits(slot: TerrainTexture) -> String:
	var layers := _session.terrain.control_layers if is_instance_valid(_session) and _session.has_terrain() else null
	if layers and layers.textures and layers.textures[0] == slot:
		return "The bottom slot covers whatever the others leave, so it needs no rules."
	if not slot.auto_enabled:
		return "It shows only where it is painted, until you add a rule or tick Automatic > Enabled."
	var limits := PackedStringArray()
	if slot.auto_slope_range != Vector2(0, 90):
		limits.append("on slopes from %d° to %d°" % [slot.auto_slope_range.x, slot.auto_slope_range.y])
	if slot.auto_biomes:
		limits.append("in some biomes")
	if slot.auto_map:
		limits.append("by the map " + slot.auto_map)
	return "And only %s. See Automatic, below." % ", ".join(limits) if limits else ""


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
