extends "res://tests/case.gd"
## What the rendered tests use to take pictures and read them.

var camera


func look_down(size):
	camera = Camera3D.new()
	stage.add_child(camera)
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = size
	camera.look_at_from_position(Vector3(0, 300, 0), Vector3.ZERO, Vector3.FORWARD)
	var sun = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-60, 70, 0)
	stage.add_child(sun)


## Shows everything's own colour, with no light on it.
func look_unlit(size):
	look_down(size)
	tree.root.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	stage.tree_exiting.connect(tree.root.set_debug_draw.bind(Viewport.DEBUG_DRAW_DISABLED))


func picture(terrain):
	terrain.generate()
	await frames(3)
	await RenderingServer.frame_post_draw
	return tree.root.get_texture().get_image()


func at(image, x, z):
	return image.get_pixelv(camera.unproject_position(Vector3(x, 0, z)))


func hue_near(color, expected):
	check(abs(wrapf(color.h - expected.h, -0.5, 0.5)) < 0.04 and color.s > 0.3, "%s is not like %s" % [color, expected])
