extends "bench.gd"
## Colliders, navigation and forests.

const Play = preload("play.gd")
const Props = preload("props.gd")


func _play():
	await Play.colliders(self)
	await Play.navigation(self)


func _trees():
	await Props.work(self)


func _forest():
	await Props.view(self)
