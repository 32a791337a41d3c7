extends SceneTree
## Runs a suite outside the editor.


func _initialize():
	await process_frame
	load("res://tests/suite.gd").run(self)
