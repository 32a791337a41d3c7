@tool
extends EditorInspectorPlugin
## Adds a paintable map to control layers, their overrides to rails, stations and styles, and the editor
## of rules to textures and scatters.

const BiomeProperty := preload("../rules/biome_property.gd")
const FieldProperty := preload("../field_property.gd")
const ImpostorButton := preload("../props/impostor_button.gd")
const MapView := preload("map_view.gd")
const Overrides := preload("../lines/overrides.gd")
const RuleCard := preload("../rules/rule_card.gd")
const RulePreview := preload("../rules/rule_preview.gd")
const RulesProperty := preload("../rules/rules_property.gd")
const Selection := preload("../selection.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
const StyleValues := preload("../lines/style_values.gd")
## The group of tools whose handles work each kind of node, and the tool in it.
const TOOLS: Dictionary[String, Array] = {
	"station": ["station", "stop"],
	"rail": ["line", "line"],
	"TerrainLandform": ["landform", "mountain"],
	"TerrainRiver": ["water", "river"],
	"TerrainLake": ["water", "lake"],
}

var _session: Session
var _preview: RulePreview


func _init(session: Session) -> void:
	_session = session
	_preview = RulePreview.new(session)
	session.add_child(_preview)


func _can_handle(object: Object) -> bool:
	var is_dressing := object is TerrainTexture or object is TerrainScatterItem or object is TerrainScatterRule
	return is_dressing or object is TerrainControlLayers or object is TerrainLineStyle or object is Node3D


func _parse_begin(object: Object) -> void:
	if object is TerrainControlLayers:
		add_custom_control(MapView.new(_session, object))
		return
	if object is TerrainGenerator:
		add_custom_control(MapView.opener(_session))
	if object is TerrainTexture:
		# In its own group it would be folded away.
		add_property_editor("auto_rules", RulesProperty.new(_session, _preview, object), false, "Rules")
	if object is TerrainScatterRule:
		add_custom_control(RuleCard.new(_session, _preview, object, object))
	if object is Node and object.get_class() in TOOLS and object.get_target():
		add_custom_control(_tool_button(object.get_target(), TOOLS[object.get_class()]))
	var terrain := _session.terrain_listing(object) if object is Node else null
	for kind: String in ["station", "rail"] if terrain else []:
		if _session.index_in(kind + "_paths", object, terrain) >= 0:
			add_custom_control(_tool_button(terrain, TOOLS[kind]))
			add_custom_control(Overrides.new(_session.edits, terrain, object, kind))


func _parse_end(object: Object) -> void:
	if object is TerrainLineStyle:
		add_custom_control(StyleValues.new(_session, object))


func _parse_property(
	object: Object, _type: Variant.Type, name: String, _hint: PropertyHint, _text: String, _usage: int, _wide: bool
) -> bool:
	if object is TerrainGenerator and name == "rail_max_grade":
		add_property_editor(name, FieldProperty.new(object, name))
		return true
	if object is TerrainControlPainter and name == "brush_size":
		add_property_editor(name, FieldProperty.new(object, name), false, "Radius")
		return true
	if object is TerrainTexture and name == "auto_rules":
		return true
	if object is TerrainScatter and name in ["rules", "size_rules"]:
		add_property_editor(name, RulesProperty.new(_session, _preview, object))
		return true
	if object is TerrainTexture and name == "auto_biomes" and _session.has_terrain():
		add_property_editor(name, BiomeProperty.new(_session))
		return true
	if object is TerrainScatterItem and name == "impostor":
		add_custom_control(ImpostorButton.new(_session, object))
	# The inspector's own tick would start each of a style's values at zero.
	return object is TerrainLineStyle and name.begins_with("rail_")


## Returns a button that selects the terrain, and takes up one of TOOLS.
func _tool_button(terrain: Node, names: Array) -> Button:
	var group := _session.group_named(names[0])
	var take_up := func() -> void:
		Selection.open(terrain)
		_session.use(group.tools.filter(func(tool: Session.Tools.Tool) -> bool: return tool.lays == names[1])[0])
	var button := Button.new()
	button.name = "TakeTool"
	button.text = "Use the %s Tool" % group.id.capitalize()
	button.tooltip_text = "Point at it in the view, and its handles show."
	button.icon = Style.icon(group.id)
	button.pressed.connect(take_up, CONNECT_DEFERRED)
	return button
