@tool
extends RefCounted
## What the next line or river is laid with. The style survives a restart.

signal changed

const SHIPPED: Array[String] = [
	"res://addons/belvedere/styles/railway.tres",
	"res://addons/belvedere/styles/road.tres",
	"res://addons/belvedere/styles/trail.tres",
]
## The titles of the ways to cross another line, with the `rail_crossing` of each. Null leaves it to the style.
const CROSSINGS: Dictionary[String, Variant] = {
	"Cross Automatically": null,
	"Cross on the Level": TerrainGenerator.CROSSING_MATCH,
	"Bridge Over": TerrainGenerator.CROSSING_OVER,
	"Tunnel Under": TerrainGenerator.CROSSING_UNDER,
}

## With none, a line has the terrain's.
var style: TerrainLineStyle:
	set(chosen):
		style = chosen
		_keep("line_style", chosen.resource_path if chosen else "")
## A place in CROSSINGS.
var crossing := 0:
	set(chosen):
		crossing = chosen
		changed.emit()
## The metres between parallel tracks. At 0 it suits their beds.
var spacing := 0.0:
	set(chosen):
		spacing = chosen
		changed.emit()
## The width of a new river, in metres.
var river_width := 10.0


func _init() -> void:
	var path: String = EditorInterface.get_editor_settings().get_project_metadata("belvedere", "line_style", SHIPPED[0])
	style = load(path) as TerrainLineStyle if ResourceLoader.exists(path) else null


func _keep(key: String, value: Variant) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("belvedere", key, value)
	changed.emit()
