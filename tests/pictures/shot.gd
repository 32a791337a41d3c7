@tool
extends RefCounted
## Writes what a window shows into the manual's folder of pictures.


static func drawn(case, width):
	for frame in 2:
		await case.frames(2)
		RenderingServer.force_draw()
	var image = case.tree.root.get_texture().get_image()
	image.resize(width, image.get_height() * width / image.get_width(), Image.INTERPOLATE_LANCZOS)
	return image


static func take(case, name, width = 1200):
	var image = await drawn(case, width)
	case.equal(image.save_jpg(path_of(name), 0.85), OK)


static func path_of(name):
	return OS.get_environment("BELVEDERE_ROOT").path_join("docs/images/%s.jpg" % name)
