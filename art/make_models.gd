extends SceneTree
## Makes the demo's buildings and its train.

const Carriage := preload("models/carriage.gd")
const Church := preload("models/church.gd")
const Houses := preload("models/houses.gd")
const Locomotive := preload("models/locomotive.gd")
const Lookout := preload("models/lookout.gd")
const Materials := preload("models/materials.gd")
const Model := preload("models/model.gd")
const Station := preload("models/station.gd")
const Store := preload("models/store.gd")


func _initialize() -> void:
	var makers: Dictionary[String, Callable] = {
		"chalet": Houses.chalet,
		"farmhouse": Houses.farmhouse,
		"barn": Houses.barn,
		"church": Church.make,
		"station": Station.make,
		"lookout": Lookout.make,
		"locomotive": Locomotive.make,
		"carriage": Carriage.make,
	}
	var materials := Materials.all()
	var failures := Store.save_materials(materials)
	for name: String in makers:
		var model := Model.new()
		makers[name].call(model)
		failures += Store.save(model.to_mesh(materials), model.collider, name)
		print("The %s has %d triangles." % [name, model.triangle_count])
	quit(failures)
