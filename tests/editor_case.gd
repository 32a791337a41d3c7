@tool
extends "res://tests/case.gd"
## Drives the real editor with input events, as a person would.

const ViewCamera = preload("res://addons/belvedere/editor/view_camera.gd")

var terrain
var scene_path


## Saves a scene with a terrain, a station node and a path, opens it, and selects the terrain.
func open_new(name, prepare = func(_terrain): pass):
	var root = Node3D.new()
	root.name = "Level"
	var made = make_terrain({"auto_regenerate": true, "generate_on_ready": true, "name": "Land"}, root)
	var stop = Node3D.new()
	var path = Path3D.new()
	path.curve = make_curve([Vector3(-55, 0, 20), Vector3(0, 0, 25), Vector3(55, 0, 20)])
	stop.name = "Stop"
	stop.position = Vector3(-30, 0, -30)
	root.add_child(stop)
	root.add_child(path, true)
	prepare.call(made)
	for child in root.get_children():
		child.owner = root
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, "res://%s.tscn" % name)
	await open(name)


func open(name):
	scene_path = "res://%s.tscn" % name
	EditorInterface.open_scene_from_path(scene_path)
	EditorInterface.set_main_screen_editor("3D")
	await frames(5)
	terrain = node("Land")
	await settled(terrain)
	await select(terrain)
	camera().look_at_from_position(Vector3(0, 170, 40), Vector3(0, 30, 0))
	await frames(5)


func node(path):
	return EditorInterface.get_edited_scene_root().get_node(path)


func camera():
	return EditorInterface.get_editor_viewport_3d(0).get_camera_3d()


func select(selected):
	EditorInterface.get_selection().clear()
	if selected:
		EditorInterface.get_selection().add_node(selected)
		EditorInterface.edit_node(selected)
	await frames(5)


## A control of the add-on, by the names on the way to it.
func control(names):
	var found = EditorInterface.get_base_control()
	for name in names.split("/"):
		var named = found.find_children(name, "Control", true, false)
		found = named.filter(func(own): return not own.is_queued_for_deletion())[0]
	return found


func press(names):
	control(names).pressed.emit()
	await settled(terrain)


## Picks an item of a menu button, or of one of its submenus, by its text.
func pick(menu, text):
	menu.about_to_popup.emit()
	for popup in [menu.get_popup()] + menu.get_popup().find_children("*", "PopupMenu", false, false):
		for index in popup.item_count if not popup.is_queued_for_deletion() else 0:
			if popup.get_item_text(index) == text:
				popup.index_pressed.emit(index)
				await settled(terrain)
				return
	check(false, "no item is called " + text)


func session():
	var is_ours = func(plugin): return "session" in plugin
	return tree.root.find_children("*", "EditorPlugin", true, false).filter(is_ours)[0].session


func key(code, modifiers = {}):
	ViewCamera.surface().gui_input.emit(_event(InputEventKey.new(), {"keycode": code, "pressed": true}, modifiers))
	await frames()


func undo(redo = false):
	tree.root.push_input(
		_event(InputEventKey.new(), {"keycode": KEY_Z, "pressed": true, "ctrl_pressed": true}, {"shift_pressed": redo})
	)
	await settled(terrain)


func save():
	EditorInterface.save_scene_as(scene_path, false)
	await frames(5)


## Closes the scene in front without saving it.
func close():
	EditorInterface.call("close_scene")
	await frames(5)


## As a file manager copies a scene, but without its UID, which the editor would replace.
func copy_file(from, to):
	var text = FileAccess.get_file_as_string("res://%s.tscn" % from)
	text = RegEx.create_from_string('(gd_scene[^\\]]*) uid="[^"]*"').sub(text, "$1")
	FileAccess.open("res://%s.tscn" % to, FileAccess.WRITE).store_string(text)


## These are the calls that Duplicate in the FileSystem dock makes.
func duplicate_in_dock(from, to):
	equal(ResourceSaver.save(load("res://%s.tscn" % from), "res://%s.tscn" % to, ResourceSaver.FLAG_COMPRESS), OK)


func inherit(base, name):
	var text = '[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://%s.tscn" id="1"]\n' % base
	text += '[node name="Level" instance=ExtResource("1")]\n'
	FileAccess.open("res://%s.tscn" % name, FileAccess.WRITE).store_string(text)


## The digest of a terrain as the files on disk give it.
func on_disk(name, path = "Land"):
	var level = load_afresh("res://%s.tscn" % name).instantiate()
	level.get_node(path).generate()
	var digest = preload("res://tests/kinds.gd").digest(level.get_node(path))
	level.free()
	return digest


func on_screen(x, z):
	return camera().unproject_position(Vector3(x, height(terrain, x, z), z))


func button(place, pressed, modifiers = {}, target = ViewCamera.surface()):
	var own = {"button_index": MOUSE_BUTTON_LEFT, "pressed": pressed, "position": place}
	target.gui_input.emit(_event(InputEventMouseButton.new(), own, modifiers))


func move(place, modifiers = {}, target = ViewCamera.surface()):
	target.gui_input.emit(
		_event(InputEventMouseMotion.new(), {"button_mask": MOUSE_BUTTON_MASK_LEFT, "position": place}, modifiers)
	)


func drag(places, modifiers = {}, target = ViewCamera.surface()):
	button(places[0], true, modifiers, target)
	for place in places.slice(1):
		await frames(1)
		move(place, modifiers, target)
	button(places[-1], false, modifiers, target)
	await settled(terrain)


func biome_at(x, z):
	return terrain.get_biome_id(Vector3(x, 0, z))


func _event(event, properties, modifiers):
	for name in properties.merged(modifiers, true):
		event.set(name, modifiers.get(name, properties.get(name)))
	return event
