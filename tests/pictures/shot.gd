@tool
extends RefCounted
## Writes what a window shows into the manual's folder of pictures.


static func take(case, name):
	for frame in 3:
		await case.frames(2)
		RenderingServer.force_draw()
	var image = case.tree.root.get_texture().get_image()
	image.resize(1200, image.get_height() * 1200 / image.get_width(), Image.INTERPOLATE_LANCZOS)
	case.equal(image.save_jpg(OS.get_environment("BELVEDERE_PICTURES").path_join(name + ".jpg"), 0.85), OK)
