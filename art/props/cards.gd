extends RefCounted
## Builds the surface that holds a plant's foliage, from kite-shaped cards with a texture's diagonal as their spine.

const Prop := preload("prop.gd")
const Sheet := preload("sheet.gd")
## The root, one wing, the tip and the other wing.
const CORNER_UVS: Array[Vector2] = [Vector2(0, 1), Vector2(1, 1), Vector2(1, 0), Vector2(0, 0)]
const CORNER_FLUTTER: Array[float] = [0.0, 0.7, 1.0, 0.7]
const TRANSLUCENCY := 0.3

var _tool := SurfaceTool.new()
var _vertex_count := 0


func _init() -> void:
	_tool.begin(Mesh.PRIMITIVE_TRIANGLES)


## Few large cards shade each other less than many small ones do, which a `tint` below white makes up for.
static func material(name: String, sheet: Sheet, flutter: float, tint := Color.WHITE) -> ShaderMaterial:
	var uniforms := {
		"albedo_texture": sheet.texture(name + "_albedo"),
		"albedo_color": tint,
		"roughness": 1.0,
		"translucency": TRANSLUCENCY,
		"flutter": flutter,
	}
	return Prop.material(name, uniforms)


## Returns the corners of a card, whose wings hang `fold` radians away from `face`.
static func kite(root: Vector3, tip: Vector3, face: Vector3, width: float, fold: float) -> PackedVector3Array:
	var spine := root.direction_to(tip)
	var sideways := spine.cross(face).normalized()
	var middle := root.lerp(tip, 0.5) - sideways.cross(spine) * sin(fold) * width * 0.5
	var wing := sideways * cos(fold) * width * 0.5
	return PackedVector3Array([root, middle + wing, tip, middle - wing])


## `normal_at` and `color_at` each take the place of a corner.
func add_card(corners: PackedVector3Array, normal_at: Callable, color_at: Callable) -> void:
	for corner: int in 4:
		var color: Color = color_at.call(corners[corner])
		_tool.set_color(Color(color.clamp(), CORNER_FLUTTER[corner]))
		_tool.set_normal(normal_at.call(corners[corner]))
		_tool.set_uv(CORNER_UVS[corner])
		_tool.add_vertex(corners[corner])
	for corner: int in [0, 2, 1, 0, 3, 2]:
		_tool.add_index(_vertex_count + corner)
	_vertex_count += 4


func add_to(mesh: ArrayMesh, foliage: Material) -> void:
	_tool.set_material(foliage)
	_tool.commit(mesh)
