extends RefCounted
## A finished prop that has yet to be saved.

const SHADER := preload("res://addons/belvedere/shaders/foliage.gdshader")

## The levels of detail, with the nearest first.
var meshes: Array[ArrayMesh] = []
## It is null where nothing collides.
var shape: Shape3D
var shape_place := Vector3.ZERO


## The name becomes the material's file name.
static func material(name: String, uniforms: Dictionary) -> ShaderMaterial:
	var made := ShaderMaterial.new()
	made.resource_name = name
	made.shader = SHADER
	for uniform: String in uniforms:
		made.set_shader_parameter(uniform, uniforms[uniform])
	return made


## Stands a cylinder on the origin. Sizes are in metres.
func collide_as_trunk(radius: float, height: float, depth: float) -> void:
	var cylinder := CylinderShape3D.new()
	cylinder.radius = radius
	cylinder.height = height + depth
	shape = cylinder
	shape_place = Vector3.UP * (height - depth) * 0.5
