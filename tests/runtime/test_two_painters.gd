extends "res://tests/case.gd"
## Painters with strokes open at once never take away each other's work, and the cave limit takes away nobody's.

const Kinds = preload("res://tests/kinds.gd")
## Close enough to share every tile, and far enough apart not to touch.
const WEST = Vector3(-22, 0, -16)
const EAST = Vector3(-8, 0, -16)


func modes():
	return (
		Kinds.ALL + [TerrainControlPainter.MODE_STAMP, TerrainControlPainter.MODE_DIG, TerrainControlPainter.MODE_NOISE]
	)


func digest(terrain):
	terrain.generate()
	return [Kinds.digest(terrain), terrain.build_mesh().get_faces()]


func with_strokes(mode, places):
	var terrain = Kinds.prepare(make_flat(65))
	for at in places:
		Kinds.stroke(terrain, mode, at)
	return digest(terrain)


func open_stroke(terrain, mode):
	var painter = make_painter(terrain, {"mode": mode, "brush_size": 4.0, "slope_limit_degrees": 80.0})
	equal(painter.begin_stroke(), OK)
	return painter


func test_a_stroke_made_while_another_is_open_outlives_its_end_undo_redo_and_cancelling():
	for mode in modes():
		for is_theirs_first in [true, false]:
			var terrain = Kinds.prepare(make_flat(65))
			var painter = open_stroke(terrain, mode)
			var theirs = Kinds.stroke(terrain, mode, WEST) if is_theirs_first else null
			painter.stroke_to(EAST)
			theirs = theirs if theirs else Kinds.stroke(terrain, mode, WEST)
			var ours = painter.end_stroke()
			check(digest(terrain) == with_strokes(mode, [WEST, EAST]), "both, in mode %d" % mode)
			ours.undo()
			ours.undo()
			check(digest(terrain) == with_strokes(mode, [WEST]), "ours undone, in mode %d" % mode)
			ours.redo()
			theirs.undo()
			check(digest(terrain) == with_strokes(mode, [EAST]), "theirs undone, in mode %d" % mode)


func test_cancelling_the_stroke_that_made_a_map_or_a_layer_leaves_it_to_another_that_is_open():
	for mode in [TerrainControlPainter.MODE_MASK, TerrainControlPainter.MODE_BIOME, TerrainControlPainter.MODE_RAISE]:
		var terrain = make_flat(65)
		var first = open_stroke(terrain, mode)
		var second = open_stroke(terrain, mode)
		first.stroke_to(EAST)
		first.cancel_stroke()
		second.stroke_to(WEST)
		second.end_stroke()
		var alone = make_flat(65)
		Kinds.stroke(alone, mode, WEST)
		check(digest(terrain) == digest(alone), "in mode %d" % mode)


func test_in_one_place_heights_add_up_and_the_rim_of_a_brush_leaves_anothers_paint():
	var terrain = make_flat(65)
	var stamp = open_stroke(terrain, TerrainControlPainter.MODE_STAMP)
	stamp.stroke_to(WEST)
	Kinds.stroke(terrain, TerrainControlPainter.MODE_RAISE, WEST)
	stamp.stroke_to(EAST)
	stamp.end_stroke()
	var mask = open_stroke(terrain, TerrainControlPainter.MODE_MASK)
	Kinds.stroke(terrain, TerrainControlPainter.MODE_MASK, WEST)
	mask.stroke_to(WEST + Vector3(3.5, 0, 0))
	terrain.generate()
	equal(terrain.get_mask("mask_0", WEST), 1.0)
	mask.cancel_stroke()
	terrain.generate()
	equal(terrain.get_mask("mask_0", WEST), 1.0)
	near(terrain.get_height(WEST), 0.08, 1e-5)
	near(terrain.get_height(EAST), 10.0, 1e-5)


func test_at_the_cave_limit_the_next_dig_is_refused_and_the_tunnel_and_caves_stay():
	var terrain = make_tunnel()
	carve(terrain, TerrainControlPainter.MODE_DIG, 3.0, [Vector3(0, 15, 15)])
	var floors = func(): return [under(terrain, Vector3(0, 3, 0)), under(terrain, Vector3(0, 15, 15))]
	var before = floors.call()
	# On a coarse layer, each dab deep in the ground reaches many of the terrain's chunks.
	terrain.edit_layers.append(configured(TerrainEditLayer.new(), {"cell_size": 4.0}))
	var painter = make_painter(terrain, {"mode": TerrainControlPainter.MODE_DIG, "brush_size": 4.0})
	equal(painter.begin_stroke(), OK)
	expect_error("at most 6000 chunks")
	for y in range(200, 16000, 64) + range(-200, -16000, -64):
		for x in [-32, 32]:
			painter.lift_brush()
			painter.stroke_to(Vector3(x, y, 0))
	painter.end_stroke()
	check("6000" in painter.get_refusal() and painter.begin_stroke() == ERR_UNAVAILABLE)
	terrain.generate()
	equal([codes(terrain).has("bad_setting"), floors.call()], [false, before])
	painter.mode = TerrainControlPainter.MODE_CAVE_ERASE
	equal(painter.begin_stroke(), OK)
