@tool
extends RefCounted
## Moves the editor's 3D camera. The editor has no call for it, so this works its own menu and mouse wheel.

## How much one notch of the wheel zooms.
const NOTCH := 1.08
## The metres to the near plane of a view that sees kilometres of land.
const NEAR_FOR_LAND := 0.4
## How many 3D views the editor has.
const VIEWS := 4
## The place of the wheel events that are made here, so that no tool takes them for the mouse.
const NOWHERE := Vector2(-10000, -10000)


## Centres the view on a point, and zooms until it is `distance` away.
static func look_at(terrain: TerrainGenerator, point: Vector3, distance: float) -> void:
	var camera := EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	var tree := terrain.get_tree()
	_focus(terrain, point)
	# The camera glides, and how far it ends from its pivot is known only once it has stopped.
	var last := Vector3.INF
	for wait: int in 20:
		last = camera.global_position
		await tree.create_timer(0.1).timeout
		if camera.global_position.distance_to(last) < 0.05:
			break
	var wheel := InputEventMouseButton.new()
	wheel.position = NOWHERE
	var now := camera.global_position.distance_to(point)
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		# Such a camera stands far back, and its size is what a perspective one would show at the pivot.
		now = camera.size / 2.0 / tan(deg_to_rad(camera.fov / 2.0))
	var notches := int(log(distance / maxf(now, 0.01)) / log(NOTCH))
	wheel.button_index = MOUSE_BUTTON_WHEEL_DOWN if notches > 0 else MOUSE_BUTTON_WHEEL_UP
	wheel.pressed = true
	for notch: int in absi(notches):
		surface().gui_input.emit(wheel)


## `share` is how far back it stands, in diagonals of the terrain.
static func frame(terrain: TerrainGenerator, share: float = 0.62) -> void:
	var far := EditorInterface.get_editor_viewport_3d(0).get_camera_3d().far
	var centre := terrain.global_position
	if terrain.is_built():
		centre.y = terrain.get_natural_height(centre)
		await look_at(terrain, centre, minf(terrain.get_extent().length() * share, far * 0.6))


static func is_underground(terrain: TerrainGenerator) -> bool:
	var eye := EditorInterface.get_editor_viewport_3d(0).get_camera_3d().global_position
	return eye.y < terrain.get_height(eye)


## Moves the views' far plane out, as View > Settings does. The near plane goes too, or far roads would flicker.
static func see_as_far_as(metres: float) -> void:
	var camera := EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	if camera.far < metres:
		_change_view_setting(camera.near, maxf(camera.near, NEAR_FOR_LAND))
		_change_view_setting(camera.far, metres)


## The dialog's boxes have no names, so one is known by its value.
static func _change_view_setting(from: float, to: float) -> void:
	for dialog: ConfirmationDialog in _ancestor("Node3DEditor").find_children("*", "ConfirmationDialog", false, false):
		for box: SpinBox in dialog.find_children("*", "SpinBox", true, false):
			if is_equal_approx(box.value, from):
				box.value = to
				dialog.confirmed.emit()


## The control that holds all four 3D views.
static func views() -> Control:
	return _ancestor("Node3DEditorViewportContainer")


static func _ancestor(type: String) -> Control:
	var node: Node = surface()
	while node.get_class() != type:
		node = node.get_parent()
	return node


## The control that takes the first 3D view's input.
static func surface() -> Control:
	var takes_input := func(child: Node) -> bool: return child is Control and child.gui_input.has_connections()
	return EditorInterface.get_editor_viewport_3d(0).get_parent().get_parent().get_children().filter(takes_input)[0]


## The editor can only focus on its selection, so a marker is selected for as long as that takes.
static func _focus(parent: Node, point: Vector3) -> void:
	var selection := EditorInterface.get_selection()
	var selected := selection.get_selected_nodes()
	var marker := Node3D.new()
	parent.add_child(marker)
	marker.global_position = point
	selection.clear()
	selection.add_node(marker)
	for menu: MenuButton in surface().find_children("*", "MenuButton", true, false):
		var popup := menu.get_popup()
		for index: int in popup.item_count:
			var shortcut := popup.get_item_shortcut(index)
			if shortcut and shortcut.resource_name in ["Focus Selection", popup.tr("Focus Selection")]:
				popup.id_pressed.emit(popup.get_item_id(index))
	selection.clear()
	selected.map(selection.add_node)
	marker.free()
