@tool
extends RefCounted
## Undoable changes to a terrain's list of texture slots.

const Edits := preload("edits.gd")
const PropEdits := preload("prop_edits.gd")
const Style := preload("../style.gd")
## The metadata that a slot has if a preset made it.
const PRESET_MARK := &"surfaces_preset"


static func slots_of(terrain: TerrainGenerator) -> Array:
	return terrain.control_layers.textures.duplicate() if terrain.control_layers else []


## Makes a slot for each material among some files and folders. If there is only one, it goes into the slot at `target`
## when there is such a slot. Returns the index of the last that was filled, or -1.
static func take_files(edits: Edits, terrain: TerrainGenerator, paths: PackedStringArray, target: int) -> int:
	var materials := _materials_in(paths)
	var count := slots_of(terrain).size()
	if materials.size() == 1 and target in range(count):
		var known: TerrainTexture = slots_of(terrain)[target]
		if known:
			edits.set_on_entry(terrain, "Fill Texture Slot", "textures", target, materials[0].settings)
		else:
			edits.put_entry(terrain, "Fill Texture Slot", "textures", target, _slot_of(materials[0]))
		return target
	if materials.is_empty():
		Style.warn("There are no textures or materials among those files.")
		return -1
	for material: Dictionary in materials:
		if not material.settings.has("albedo_texture"):
			Style.warn("%s has no colour map, so it is white. Drop one on its row." % material.name)
	return add(edits, terrain, materials.map(_slot_of))


## Puts new slots on top, and returns the index of the last, or -1.
static func add(edits: Edits, terrain: TerrainGenerator, added: Array) -> int:
	var count := slots_of(terrain).size()
	var is_added := rearrange(edits, terrain, "Add Texture Slots", range(count) + added)
	return count + added.size() - 1 if is_added else -1


## Replaces the slots. Each entry of `order` is the index of a slot that stays, or a new one. The scatters' rules go on
## following the same textures. `finish` may add more to the action, and is given the control layers.
static func rearrange(
	edits: Edits, terrain: TerrainGenerator, title: String, order: Array, finish: Callable = Callable()
) -> bool:
	var most: int = TerrainAuthoring._get_limits().textures
	if order.size() > most:
		Style.warn(
			"That would make %d texture slots, and a terrain has at most %d. Remove some first." % [order.size(), most]
		)
		return false
	var change := func(layers: TerrainControlLayers) -> bool:
		var old := layers.textures.duplicate()
		var slots := order.map(func(entry: Variant) -> TerrainTexture: return old[entry] if entry is int else entry)
		layers.textures = slots
		_follow_slots(edits, terrain, old, slots)
		if finish.is_valid():
			finish.call(layers)
		return true
	return edits.change_palette(terrain, title, change) != null


static func apply_preset(edits: Edits, terrain: TerrainGenerator, preset: TerrainControlLayers) -> void:
	var add_shading := func() -> void:
		if terrain.shading == null:
			edits.record(terrain, "shading", TerrainShading.new())
	replace_preset_slots(edits, terrain, "Surfaces " + preset.resource_name, fitted_slots(preset, terrain), add_shading)


## Returns copies of a preset's slots, with rules that suit a terrain's heights.
static func fitted_slots(preset: TerrainControlLayers, terrain: TerrainGenerator) -> Array:
	var scale: float = (terrain.max_height - terrain.min_height) / preset.get_meta("relief")
	return preset.textures.map(_fitted.bind(terrain.min_height, scale))


## Gives a terrain a preset's slots, in place of those of any other preset. Its own, and any with paint, stay on top.
## `add_more` adds to the same action.
static func replace_preset_slots(
	edits: Edits, terrain: TerrainGenerator, title: String, added: Array, add_more: Callable
) -> bool:
	var slots := slots_of(terrain)
	var stays := func(index: int) -> bool:
		var slot: TerrainTexture = slots[index]
		return slot != null and (not slot.has_meta(PRESET_MARK) or slot.paint != null or slot.cave_paint_id != 0)
	var kept := range(slots.size()).filter(stays)
	var finish := func(layers: TerrainControlLayers) -> void:
		for slot: TerrainTexture in layers.textures.slice(added.size()):
			# Its rules would fight those of the new preset.
			if slot.has_meta(PRESET_MARK):
				edits.record(slot, "auto_enabled", false)
				edits.record(slot, "auto_cave_surfaces", 0)
		add_more.call()
	return rearrange(edits, terrain, title, [] + added + kept, finish)


## A copy of a preset's slot, with the heights in its rules scaled and then raised by `base`.
static func _fitted(original: TerrainTexture, base: float, scale: float) -> TerrainTexture:
	var slot: TerrainTexture = original.duplicate()
	slot.set_meta(PRESET_MARK, true)
	for rule: TerrainScatterRule in slot.auto_rules:
		if rule.map == "height":
			rule.min_value = base + _rounded(rule.min_value * scale)
			rule.max_value = base + _rounded(rule.max_value * scale)
			rule.feather = _rounded(rule.feather * scale)
			rule.noise_amount = _rounded(rule.noise_amount * scale)
	return slot


static func _rounded(metres: float) -> float:
	return roundf(metres * 10.0) / 10.0


## A rule on a slot that has gone follows a new one of the same name, or else none, which is then reported.
static func _follow_slots(edits: Edits, terrain: TerrainGenerator, old: Array, slots: Array) -> void:
	var names := slots.map(func(slot: TerrainTexture) -> Variant: return slot.resource_name if slot else null)
	for scatter: TerrainScatter in PropEdits.scatters_on(terrain):
		for rule: TerrainScatterRule in scatter.rules.filter(is_instance_valid):
			var number := rule.map.trim_prefix("texture:")
			var is_slot := number != rule.map and number.is_valid_int() and number.to_int() in range(old.size())
			var followed: TerrainTexture = old[number.to_int()] if is_slot else null
			if followed:
				var index := slots.find(followed) if followed in slots else names.find(followed.resource_name)
				edits.record(rule, "map", "texture:%s" % (str(index) if index >= 0 else "removed"))


## Each has a `name`, and the `settings` of its slot by property.
static func _materials_in(paths: PackedStringArray) -> Array:
	var materials := []
	var textures: Array[Texture2D] = []
	for path: String in _files_in(paths):
		var resource := load(path)
		var title := resource.resource_name if resource and resource.resource_name else path.get_file().get_basename()
		if resource is Texture2D:
			textures.append(resource)
		elif resource is BaseMaterial3D:
			var slot := TerrainTexture.new()
			slot.from_material = resource
			materials.append(
				{"name": title.capitalize(), "settings": _settings_of(slot, "albedo normal height roughness ao")}
			)
		elif resource is TerrainTexture:
			var copy: TerrainTexture = resource.duplicate()
			var looks := "albedo normal height roughness ao tiling detiling far strata color"
			materials.append({"name": title, "settings": _settings_of(copy, looks), "slot": copy})
	var sorted := TerrainAuthoring._sort_textures(textures)
	for material: Dictionary in sorted:
		Array(material.notes).map(Style.warn)
	# A material's folder usually holds its textures too, which would make the same slot twice.
	var albedos := materials.map(func(material: Dictionary) -> Texture2D: return material.settings.albedo_texture)
	var is_new := func(material: Dictionary) -> bool:
		return not material.settings.has("albedo_texture") or material.settings.albedo_texture not in albedos
	return materials + sorted.filter(is_new).filter(func(material: Dictionary) -> bool: return material.settings.size())


## A folder stands for the files in it and in the folders directly inside it.
static func _files_in(paths: PackedStringArray, depth: int = 2) -> PackedStringArray:
	var files := PackedStringArray()
	for path: String in paths:
		if not path.ends_with("/"):
			var kind := EditorInterface.get_resource_filesystem().get_file_type(path)
			if ResourceLoader.exists(path) and kind not in ["PackedScene", "GDScript"]:
				files.append(path)
		elif depth > 0:
			files.append_array(_files_in(Array(ResourceLoader.list_directory(path)).map(path.path_join), depth - 1))
	return files


## The properties of a slot whose names start with one of some words.
static func _settings_of(slot: TerrainTexture, words: String) -> Dictionary:
	var settings := {}
	for info: Dictionary in slot.get_property_list():
		if info.usage & PROPERTY_USAGE_STORAGE and info.name.get_slice("_", 0) in words.split(" "):
			settings[info.name] = slot.get(info.name)
	return settings


static func _slot_of(material: Dictionary) -> TerrainTexture:
	var slot: TerrainTexture = material.get("slot", TerrainTexture.new())
	slot.resource_name = material.name
	for property: String in material.settings:
		slot.set(property, material.settings[property])
	return slot
