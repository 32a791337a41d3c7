@tool
extends Path3D
## Draws ballast, sleepers and rails along its curve, which the terrain keeps on the solved line.

const Shapes := preload("shapes.gd")
const GAUGE := 1.44
const SLEEPER_SPACING := 0.8
const STEP := 2.0
const BALLAST: PackedVector2Array = [Vector2(-2.3, -0.05), Vector2(-1.6, 0.22), Vector2(1.6, 0.22), Vector2(2.3, -0.05)]
const RAIL: PackedVector2Array = [Vector2(-0.05, 0.3), Vector2(-0.05, 0.46), Vector2(0.05, 0.46), Vector2(0.05, 0.3)]

var _ribbons := MeshInstance3D.new()
var _sleepers := MultiMeshInstance3D.new()


func _init() -> void:
	add_child(_ribbons)
	add_child(_sleepers)
	curve_changed.connect(_lay)


func _lay() -> void:
	if curve == null or curve.point_count < 2:
		return
	var mesh := ArrayMesh.new()
	var frames := _frames(STEP)
	_extrude(mesh, frames, BALLAST, 0.0, Color(0.47, 0.45, 0.42))
	for side: float in [-0.5, 0.5]:
		_extrude(mesh, frames, RAIL, side * GAUGE, Color(0.3, 0.27, 0.26))
	_ribbons.mesh = mesh

	var sleeper := BoxMesh.new()
	sleeper.size = Vector3(2.5, 0.16, 0.28)
	sleeper.material = Shapes.paint(Color(0.3, 0.2, 0.13))
	var sleepers := MultiMesh.new()
	sleepers.transform_format = MultiMesh.TRANSFORM_3D
	sleepers.mesh = sleeper
	frames = _frames(SLEEPER_SPACING)
	sleepers.instance_count = frames.size()
	for i: int in frames.size():
		sleepers.set_instance_transform(i, frames[i].translated_local(Vector3.UP * 0.24))
	_sleepers.multimesh = sleepers


## Upright frames that look along the line, about `spacing` apart.
func _frames(spacing: float) -> Array[Transform3D]:
	var frames: Array[Transform3D] = []
	var length := curve.get_baked_length()
	var count := ceili(length / spacing)
	for i: int in count + 1:
		var offset := length * i / count
		var ahead := curve.sample_baked(offset + 1.0) - curve.sample_baked(offset - 1.0)
		frames.append(Transform3D(Basis.looking_at(ahead), curve.sample_baked(offset)))
	return frames


func _extrude(
	mesh: ArrayMesh, frames: Array[Transform3D], shape: PackedVector2Array, aside: float, color: Color
) -> void:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_material(Shapes.paint(color))
	for face: int in shape.size() - 1:
		var along := (shape[face + 1] - shape[face]).normalized()
		var first := face * frames.size() * 2
		for frame: Transform3D in frames:
			surface.set_normal(frame.basis * Vector3(-along.y, along.x, 0))
			for corner: Vector2 in [shape[face], shape[face + 1]]:
				surface.add_vertex(frame * Vector3(corner.x + aside, corner.y, 0))
		for i: int in frames.size() - 1:
			for corner: int in [0, 2, 1, 1, 2, 3]:
				surface.add_index(first + i * 2 + corner)
	surface.commit(mesh)
