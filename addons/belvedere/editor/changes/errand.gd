@tool
extends RefCounted
## The one export, import or bake that runs in the background. A bar over the view shows it, and can cancel it.

const Style := preload("../style.gd")

## It is empty while nothing runs.
var title := ""
var fraction := 0.0
var _is_cancelled := false


## Returns false, and says why, if another is still running.
func begin(new_title: String) -> bool:
	if title:
		Style.warn("%s is still running. Wait for it, or cancel it at the top of the view." % title)
		return false
	title = new_title
	fraction = 0.0
	_is_cancelled = false
	return true


func end() -> void:
	if _is_cancelled:
		EditorInterface.get_editor_toaster().push_toast("%s was cancelled." % title)
	title = ""


func cancel() -> void:
	_is_cancelled = true


## Waits until `is_done` gives true. Returns false if it was cancelled first, or the terrain was freed.
func until(terrain: TerrainGenerator, is_done: Callable) -> bool:
	var tree := Engine.get_main_loop() as SceneTree
	while is_instance_valid(terrain) and not _is_cancelled:
		# The user may have gone to another scene's tab, whose history the result must stay out of.
		if terrain.is_inside_tree() and is_done.call():
			return true
		await tree.process_frame
	return false


## Waits for the terrain and its props, so that nothing has to be built on the main thread.
func until_built(terrain: TerrainGenerator, scatters: Array) -> bool:
	terrain.generate_async()
	var is_placing := func(scatter: Variant) -> bool: return is_instance_valid(scatter) and scatter.is_scattering()
	return await until(terrain, func() -> bool: return not terrain.is_generating() and not scatters.any(is_placing))


## Waits for a job, and cancels it if this is cancelled.
func until_done(terrain: TerrainGenerator, job: TerrainFileJob) -> bool:
	var is_done := func() -> bool:
		fraction = job.get_progress()
		return job.is_done()
	if await until(terrain, is_done):
		return true
	job.cancel()
	return false
