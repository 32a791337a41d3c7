@tool
extends Node
## Says when the library has been rebuilt or updated.
##
## The extension is not reloadable, since a reload would drop the strokes in the undo history. The editor goes on with
## the library that it loaded, and everything can still be saved.

const FOLDER := "res://addons/belvedere/bin"

var _known := _modified()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN and _modified() != _known:
		_known = _modified()
		push_warning(
			"Belvedere's library has changed. Restart the editor to use it. Until then, work goes on as before."
		)


func _modified() -> Array[int]:
	var times: Array[int] = []
	for file: String in DirAccess.get_files_at(FOLDER):
		times.append(FileAccess.get_modified_time(FOLDER.path_join(file)))
	return times
