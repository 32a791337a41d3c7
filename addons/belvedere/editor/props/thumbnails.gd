@tool
extends RefCounted
## Small pictures of scatters' items, each drawn once.

## By the instance ids of a mesh and of a scene's state, which is new whenever the scene is saved.
var _pictures: Dictionary[Array, Texture2D] = {}


## Null for an item that has nothing to draw.
func of(item: TerrainScatterItem, side: int) -> Texture2D:
	var key := [
		item.mesh.get_instance_id() if item.mesh else 0, item.scene.get_state().get_instance_id() if item.scene else 0
	]
	if key not in _pictures:
		var image := TerrainAuthoring._draw_item(item, side)
		_pictures[key] = ImageTexture.create_from_image(image) if image else null
	return _pictures[key]
