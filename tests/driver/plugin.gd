@tool
extends EditorPlugin


func _enter_tree():
	_run.call_deferred()


func _run():
	for frame in 30:
		await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	get_tree().root.size = Vector2i(1600, 1000)
	load("res://tests/suite.gd").run(get_tree())
