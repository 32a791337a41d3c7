extends "res://tests/case.gd"
## Calls every method and setter that ClassDB lists, so that a new class is covered without being named here.
##
## A refusal may log an error, so these tests excuse errors. They do not excuse a panic.

## The values of each type that a call is tried with.
var awkward = {
	TYPE_BOOL: [true, false],
	TYPE_INT: [-1, 0, 1, 3, 31, 255, 256, 65536, -(1 << 31), (1 << 31) - 1, 1 << 40, -(1 << 63)],
	TYPE_FLOAT: [NAN, INF, -INF, -1.0, 0.0, 1e-30, 0.5, 1e30],
	TYPE_STRING: ["", "height", "mask:", "mask:rail", "user://none/file.png", "user://calls.res", "é/../\t:%s"],
	TYPE_STRING_NAME: [&"", &"nothing"],
	TYPE_NODE_PATH: [NodePath(), NodePath("."), NodePath(".."), NodePath("/root/None")],
	TYPE_VECTOR2: [Vector2(NAN, 1), Vector2.INF, Vector2.ZERO, Vector2(-3, 1e30), Vector2(5, 1)],
	TYPE_VECTOR2I: [Vector2i.MIN, Vector2i.MAX, Vector2i.ZERO, Vector2i(2, 7), Vector2i(-1, 9)],
	TYPE_VECTOR3: [Vector3(NAN, 0, 0), Vector3.INF, Vector3.ZERO, Vector3(1e30, -1e30, 3), Vector3(2, 40, 2)],
	TYPE_RECT2I:
	[Rect2i(), Rect2i(-9, -9, -9, 5), Rect2i(Vector2i.MAX, Vector2i.MAX), Rect2i(Vector2i.MIN, Vector2i.MAX)],
	TYPE_AABB: [AABB(), AABB(Vector3.INF, -Vector3.ONE)],
	TYPE_RID: [RID()],
	TYPE_COLOR: [Color(NAN, -1, INF), Color.TRANSPARENT],
	TYPE_ARRAY: [[], [null], [7, "text"]],
	TYPE_DICTIONARY: [{}, {"version": 1}, {"version": 1, "masks": [7, {"key": -1}], "adopted": [NAN]}, {3: null}],
	TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(), "BLVD".to_ascii_buffer()],
	TYPE_PACKED_INT32_ARRAY: [PackedInt32Array(), PackedInt32Array([-1, 1 << 30])],
	TYPE_PACKED_FLOAT32_ARRAY: [PackedFloat32Array(), PackedFloat32Array([NAN, -INF, 1e30])],
	TYPE_PACKED_STRING_ARRAY: [PackedStringArray(), PackedStringArray(["", "mask_0"])],
	TYPE_PACKED_COLOR_ARRAY: [PackedColorArray(), PackedColorArray([Color(NAN, 2, -1)])],
	TYPE_PACKED_VECTOR2_ARRAY:
	[
		PackedVector2Array([Vector2.ZERO]),
		PackedVector2Array([Vector2.ZERO, Vector2.ONE, Vector2(NAN, INF)]),
		PackedVector2Array([Vector2.ZERO, Vector2(1e30, 0), Vector2(0, 1e-30)]),
		PackedVector2Array([Vector2.ZERO, Vector2(900, 0), Vector2(0, 0.01)]),
	],
	TYPE_PACKED_VECTOR3_ARRAY: [PackedVector3Array(), PackedVector3Array([Vector3.INF, Vector3(NAN, 0, 0)])],
}
## One object of each class, all working on one small level.
var subjects = {}
var panics = Panics.new()
## Nodes that calls have returned, which are the caller's to free.
var returned = []


class Panics:
	extends Logger
	var seen = []
	var during = ""

	func _log_error(_function, _file, _line, code, why, _notify, _type, _traces):
		if "[panic" in code or "[panic" in why:
			seen.append("%s: %s%s" % [during, code, why])


func classes():
	var is_ours = func(name): return ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
	var has_members = func(name): return not ClassDB.class_get_method_list(name, true).is_empty()
	return Array(ClassDB.get_class_list()).filter(is_ours).filter(has_members)


## A level in which every class has a part. A class that it does not know is made bare, under the terrain.
func set_up():
	clear_up()
	var terrain = make_terrain({"resolution": Vector2i(17, 17), "collision_enabled": true, "rail_tunnel_depth": 5.0})
	var layers = configured(TerrainControlLayers.new(), {"resolution": Vector2i(16, 16)})
	layers.textures = [TerrainTexture.new()]
	layers.channels = [configured(TerrainChannel.new(), {"resource_name": "zone"})]
	layers.add_biome("Ground")
	terrain.control_layers = layers
	var line_style = TerrainLineStyle.new()
	line_style.sections = [configured(TerrainLineSection.new(), {"points": [Vector2(-1, 0), Vector2(1, 0.1)]})]
	line_style.repeats = [configured(TerrainLineRepeat.new(), {"mesh": BoxMesh.new(), "spacing": 5.0})]
	line_style.bridge = TerrainBridgeStyle.new()
	terrain.rail_style = line_style
	add_rail(terrain, [Vector3(-8, 30, 0), Vector3(8, 30, 0)])
	add_station(terrain, Vector3(0, 30, 0))
	var scatter = add_scatter(terrain, {"density": 0.05}, [{}])
	var painter = make_painter(terrain, {"mode": TerrainControlPainter.MODE_MASK, "brush_size": 3.0})
	paint(painter, [Vector3.ZERO])
	painter.mode = TerrainControlPainter.MODE_RAISE
	var stroke = paint(painter, [Vector3.ZERO])
	var known = [terrain, layers, scatter, painter, stroke, layers.get_control_maps().mask_0, TerrainErosion.new()]
	known.append(layers.import_mask_async("user://none.png"))
	for object in known + terrain.edit_layers + layers.textures + layers.channels + layers.biomes:
		subjects[object.get_class()] = object
	for object in (
		scatter.items + scatter.rules + line_style.sections + line_style.repeats + [line_style, line_style.bridge]
	):
		subjects[object.get_class()] = object
	for name in classes().filter(func(name): return name not in subjects and ClassDB.can_instantiate(name)):
		subjects[name] = ClassDB.instantiate(name)
		if subjects[name] is Node:
			terrain.add_child(subjects[name])
	use()


func clear_up():
	for node in returned + stage.get_children():
		if is_instance_valid(node) and (node.get_parent() == null or node.get_parent() == stage):
			node.free()
	returned.clear()
	subjects.clear()


## Puts whatever a call has stored to work, since a bad value often does its harm later.
func use():
	var painter = subjects.TerrainControlPainter
	painter.begin_stroke()
	painter.stroke_to(Vector3(1, 30, 1))
	painter.hold(0.1)
	painter.end_stroke()
	subjects.TerrainGenerator.generate()
	subjects.TerrainGenerator._tick()
	subjects.TerrainScatter.scatter()


func values_for(info):
	if info.type != TYPE_OBJECT:
		assert(info.type in awkward, "Add awkward values of the type " + type_string(info.type))
		var lists = subjects.values().map(func(subject): return [subject, null, subject])
		return (
			awkward[info.type]
			+ (lists.filter(func(list): return list[0] is Resource) if info.type == TYPE_ARRAY else [])
		)
	var freed = Node3D.new()
	freed.free()
	var wanted = str(info.class_name)
	var values = [null, freed] + subjects.values().filter(func(subject): return subject.is_class(wanted)).slice(0, 3)
	if ClassDB.can_instantiate(wanted):
		values.append(ClassDB.instantiate(wanted))
		returned.append_array(values.slice(-1).filter(func(value): return value is Node))
	return values


## How many lists of arguments it takes to give each parameter each of its values, alone and with the others'.
func turns_for(method):
	return method.args.map(func(info): return values_for(info).size()).max() * 2 if method.args else 1


func invoke(name, method, turn):
	var arguments = []
	for place in method.args.size():
		var values = values_for(method.args[place])
		arguments.append(values[(turn / 2 + turn % 2 * place * 3) % values.size()])
	panics.during = "%s.%s%s" % [name, method.name, arguments]
	var result
	if method.flags & METHOD_FLAG_STATIC:
		result = ClassDB.callv("class_call_static", [name, method.name] + arguments)
	else:
		result = subjects[name].callv(method.name, arguments)
	if is_instance_valid(result) and result is Node:
		returned.append(result)


## Each class's name with each of its methods. The accessors of properties are methods too.
func members():
	var all = []
	for name in classes():
		for method in ClassDB.class_get_method_list(name, true):
			if name in subjects or method.flags & METHOD_FLAG_STATIC:
				all.append([name, method])
	return all


func watch(work):
	OS.add_logger(panics)
	excuse_errors(true)
	await work.call()
	clear_up()
	await frames()
	excuse_errors(false)
	OS.remove_logger(panics)
	equal(panics.seen, [])


func test_no_method_or_setter_panics_on_awkward_values():
	var work = func():
		set_up()
		check(members().size() > 400)
		for member in members():
			set_up()
			for turn in turns_for(member[1]):
				invoke(member[0], member[1], turn)
				if not member[1].name.begins_with("get_"):
					use()
	await watch(work)


func test_no_method_or_setter_panics_inside_any_signal():
	var heard = {}
	var work = func():
		set_up()
		for source in signal_sources():
			await call_everything_inside(source, heard)
	await watch(work)
	for name in classes():
		for info in ClassDB.class_get_signal_list(name, true):
			check(name + "." + info.name in heard, "%s.%s was never emitted" % [name, info.name])
	for title in ["tree.node_added", "tree.node_removed", "TerrainControlLayers.changed", "TerrainEditLayer.changed"]:
		check(title in heard, title + " was never emitted")


## The name of a subject, or "tree", with each of its signals that our work can cause.
func signal_sources():
	var sources = [["tree", "node_added"], ["tree", "node_removed"], ["tree", "tree_changed"]]
	for name in subjects:
		var inherited = ["changed"] if subjects[name] is Resource else []
		inherited += ["child_entered_tree", "child_order_changed"] if subjects[name] is Node3D else []
		for title in ClassDB.class_get_signal_list(name, true).map(func(info): return info.name) + inherited:
			sources.append([name, title])
	return sources


## A handler calls every getter, sets every property to what it is, and calls every other method.
func call_everything_inside(source, heard):
	set_up()
	var all = members()
	var depth = [0]
	var handler = func(_a = null, _b = null):
		if depth[0] > 0:
			return
		depth[0] += 1
		heard[".".join(source)] = true
		for name in subjects:
			for info in ClassDB.class_get_property_list(name, true).filter(func(own): return own.type != TYPE_NIL):
				panics.during = "setting %s.%s in %s" % [name, info.name, source]
				subjects[name].set(info.name, subjects[name].get(info.name))
		for member in all.filter(func(own): return not own[1].name.begins_with("set_")):
			invoke(member[0], member[1], 4)
	var emitter = tree if source[0] == "tree" else subjects[source[0]]
	# It is heard once in each kind of work, since each may be holding other objects when it emits.
	emitter.connect(source[1], handler)
	for work in provocations():
		depth[0] = 0
		await work.call()
	depth[0] = 1
	emitter.disconnect(source[1], handler)


## Between them, these emit every signal.
func provocations():
	var terrain = subjects.TerrainGenerator
	var layers = subjects.TerrainControlLayers
	var reseed = func():
		terrain.seed += 1
		terrain.max_slope_degrees = -terrain.max_slope_degrees
		terrain.resolution += Vector2i.ONE
		terrain.generate()
	var erode = func():
		terrain.resolution = Vector2i(65, 65)
		terrain.erode_async(TerrainErosion.new())
		terrain._tick()
		await until(func(): return not terrain.is_eroding())
		terrain.resolution = Vector2i(17, 17)
	var paint_new_mask = func():
		subjects.TerrainControlPainter.mode = TerrainControlPainter.MODE_MASK
		subjects.TerrainControlPainter.mask_index = 9
		use()
	var rescatter = func():
		for child in subjects.TerrainScatter.get_children(true):
			child.queue_free()
		await frames(1)
		subjects.TerrainScatter.seed += 1
		subjects.TerrainScatter.scatter()
	var bake_navigation = func():
		var navigation = subjects.TerrainNavigation
		if navigation.get_signal_connection_list("progress") or navigation.get_signal_connection_list("baked"):
			navigation.settings = configured(NavigationMesh.new(), {"cell_size": 0.02})
			navigation.bake_async()
			await frames()
			await until(func(): return not navigation.is_baking())
	return [
		reseed,
		bake_navigation,
		use,
		paint_new_mask,
		erode,
		rescatter,
		func(): terrain.add_station(Node3D.new()),
		func(): subjects.TerrainStroke.undo(),
		func(): subjects.TerrainEditLayer.restore(configured(TerrainEditLayer.new(), {"resource_name": "Other"})),
		func(): layers.remove_mask(layers.add_mask("new")),
		func(): layers.remove_biome(layers.add_biome("New")),
		func(): subjects.TerrainBiome.color = Color.RED,
	]
