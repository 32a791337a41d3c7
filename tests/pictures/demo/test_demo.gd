extends "res://tests/case.gd"
## The manual's pictures of the demo.

const Shot = preload("../shot.gd")

var demo
var terrain


func open():
	demo = load("res://demo/demo.tscn").instantiate()
	stage.add_child(demo)
	terrain = demo.get_node("Terrain")
	await terrain.generated
	demo.get_node("Help").hide()
	demo.get_node("Camera").set_process(false)
	demo.get_node("Track/Train").set_process(false)


func span(kind, index = 0):
	return terrain.get_rail_spans(0).filter(func(own): return own.kind == kind)[index]


func on_line(offset):
	return terrain.get_rail_curve(0).sample_baked(offset)


func take(name, train_at, from, toward):
	demo.get_node("Track/Train").offset = train_at
	demo.get_node("Track/Train")._place_cars()
	demo.get_node("Camera").look_at_from_position(from, toward)
	terrain.generate()
	await Shot.take(self, name)


func test_demo():
	await open()
	var end = span("bridge", 1).end
	await take("demo", end - 45, on_line(end - 105) + Vector3(-12, 12, 48), on_line(end + 8) + Vector3.UP * 4)


func test_portal():
	await open()
	var start = span("tunnel").start
	await take("portal", 0, on_line(start - 24) + Vector3.UP * 3, on_line(start) + Vector3.UP * 5)


func test_train():
	await open()
	var end = span("tunnel").end
	await take("train", end + 48, on_line(end + 12) + Vector3(-3, 14, 7), on_line(end + 110))
