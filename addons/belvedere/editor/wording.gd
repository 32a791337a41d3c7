@tool
extends RefCounted
## Names settings as the inspector does, wherever the editor speaks of them.


## Returns "Side Slope" for `rail_side_slope_degrees`.
static func label_of(property: String) -> String:
	return property.substr(property.find("_") + 1).trim_suffix("_degrees").capitalize()


## Returns a diagnostic's message with labels in place of the names of rails' and stations' settings.
static func with_labels(message: String, terrain: TerrainGenerator) -> String:
	for found: RegExMatch in RegEx.create_from_string(r"\b(?:rail|station)_[a-z_]+").search_all(message):
		if found.get_string() in terrain:
			message = message.replace(found.get_string(), label_of(found.get_string()))
	return message
