@tool
extends Node3D
## A platform and a station house, beside a track that runs along this node's X.

const Shapes := preload("shapes.gd")


func _ready() -> void:
	Shapes.box(self, Vector3(44, 0.9, 5), Vector3(0, 0.45, -4.6), Color(0.66, 0.64, 0.6))
	Shapes.box(self, Vector3(14, 4.6, 6), Vector3(0, 2.3, -10), Color(0.9, 0.84, 0.7))
	var roof := PrismMesh.new()
	roof.size = Vector3(8.4, 2.6, 15.6)
	Shapes.add(self, roof, Vector3(0, 5.9, -10), Color(0.55, 0.2, 0.15)).rotation.y = PI / 2
	Shapes.box(self, Vector3(1.5, 2.4, 0.2), Vector3(0, 2.1, -7), Color(0.25, 0.16, 0.1))
	for x: float in [-5.0, -2.7, 2.7, 5.0]:
		Shapes.box(self, Vector3(1.2, 1.3, 6.1), Vector3(x, 2.7, -10), Color(0.18, 0.24, 0.3))
