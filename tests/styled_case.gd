extends "res://tests/case.gd"
## What the tests of line styles share.


func style(name):
	return load("res://addons/belvedere/styles/%s.tres" % name)


## A line of a shipped style along X, over a valley at -90 and through a ridge at 90.
func make_crossing(name, properties = {}):
	var land = func(x, _z): return 32 * exp(-pow((x - 90) / 32, 2)) - 24 * exp(-pow((x + 90) / 30, 2))
	var terrain = make_shaped(Vector2i(401, 97), 1.0, land, properties)
	var rail = add_rail(terrain, [Vector3(-190, 0, 0), Vector3(190, 0, 0)])
	rail.set_meta("rail_style", style(name))
	rail.set_meta("rail_height_mode", TerrainGenerator.RAIL_HEIGHT_CURVE)
	terrain.generate()
	return terrain


## The triangles that a node of `get_structures` draws.
func triangles_in(node):
	var is_batch = node is MultiMeshInstance3D
	var mesh = node.multimesh.mesh if is_batch else node.mesh
	var in_surface = func(surface): return maxi(mesh.surface_get_array_index_len(surface), 0)
	var count = 0
	for surface in mesh.get_surface_count():
		count += (in_surface.call(surface) if in_surface.call(surface) else mesh.surface_get_array_len(surface)) / 3
	return count * (node.multimesh.instance_count if is_batch else 1)
