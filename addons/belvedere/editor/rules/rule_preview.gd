@tool
extends Node
## Shows one rule on the ground: the one that is being changed or pointed at, or else the one that is pinned.

const Session := preload("../session.gd")
## The group of the rule cards in the inspector.
const CARDS := &"belvedere_rule_cards"

var pinned: Control

var _session: Session
var _shown_on: TerrainGenerator


func _init(session: Session) -> void:
	_session = session
	name = "RulePreview"


func _process(_delta: float) -> void:
	var card := _card_to_show()
	var terrain: TerrainGenerator = card.terrain() if card else null
	if is_instance_valid(_shown_on) and _shown_on != terrain:
		_shown_on._preview_rule(null)
	_shown_on = terrain
	if terrain:
		terrain._preview_rule(card.rule)


func _exit_tree() -> void:
	if is_instance_valid(_shown_on):
		_shown_on._preview_rule(null)


## The terrain that the rules of a scatter, a texture or a lone rule are for, or null.
func terrain_of(holder: Variant) -> TerrainGenerator:
	if is_instance_valid(holder) and holder is TerrainScatter:
		return holder.get_target() if holder.is_inside_tree() else null
	return _session.terrain if _session.has_terrain() else null


func _card_to_show() -> Control:
	var cards := get_tree().get_nodes_in_group(CARDS)
	var pointed_at := get_viewport().gui_get_hovered_control()
	var in_use := cards.filter(func(card: Control) -> bool: return card.is_in_use())
	var is_under_mouse := func(card: Control) -> bool: return card == pointed_at or card.is_ancestor_of(pointed_at)
	var hovered := cards.filter(is_under_mouse) if pointed_at else []
	var kept := [pinned] if is_instance_valid(pinned) and pinned.is_visible_in_tree() else []
	return (in_use + hovered + kept).pop_front()
