extends Node3D
## Reports on the terrain once it is built. With no display, it writes a picture and quits.

const Relief := preload("relief.gd")
const PICTURE := "res://out/demo.png"

@onready var _terrain: TerrainGenerator = $Terrain


func _ready() -> void:
	# This renderer adds a light that casts shadows in sRGB, which makes it far brighter.
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		$Sun.light_energy = 1.0
	await _terrain.generated
	var timings := _terrain.get_timings()
	for stage: String in timings:
		print("%-28s%7.1f ms" % [stage, timings[stage]])
	var moved := _terrain.get_earthworks()
	var length := _terrain.get_rail_curve(0).get_baked_length()
	print("%.0f m of line, %.0f m³ cut, %.0f m³ filled" % [length, moved.cut_m3, moved.fill_m3])
	print("%d diagnostics" % _terrain.get_diagnostics().size())
	for found: Dictionary in _terrain.get_diagnostics():
		print("  %s: %s" % [found.code, found.message])
	if DisplayServer.get_name() == "headless":
		get_tree().quit(_write_picture())


func _write_picture() -> Error:
	var folder := PICTURE.get_base_dir()
	DirAccess.make_dir_recursive_absolute(folder)
	FileAccess.open(folder.path_join(".gdignore"), FileAccess.WRITE)
	var error := Relief.draw(_terrain).save_png(PICTURE)
	if error == OK:
		print("Wrote ", ProjectSettings.globalize_path(PICTURE))
	return error
