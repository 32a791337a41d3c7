@tool
extends RefCounted
## Icons, sizes and small controls that follow the editor's theme and scale.

const ICONS := "res://addons/belvedere/icons"
const STOP_COLOR := Color(1.0, 0.85, 0.4)
## By the kind of a rail's span.
const STRUCTURE_COLORS: Dictionary[String, Color] = {"tunnel": Color(0.75, 0.55, 1.0), "bridge": Color(0.3, 0.9, 0.95)}


static func scaled(pixels: float) -> float:
	return pixels * EditorInterface.get_editor_scale()


static func color(name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(name, "Editor")


## One of ours in the theme's colour, or else one of the editor's.
static func icon(name: String) -> Texture2D:
	var path := ICONS.path_join(name + ".svg")
	if name != name.to_lower() or not FileAccess.file_exists(path):
		return EditorInterface.get_editor_theme().get_icon(name, "EditorIcons")
	var ink := "#e0e0e0" if color("base_color").get_luminance() < 0.5 else "#5a5a5a"
	var image := Image.new()
	image.load_svg_from_string(FileAccess.get_file_as_string(path).replace("#e0e0e0", ink), scaled(1))
	return ImageTexture.create_from_image(image)


static func swatch(fill: Color, side: float = 16.0) -> Texture2D:
	var image := Image.create_empty(int(scaled(side)), int(scaled(side)), false, Image.FORMAT_RGB8)
	image.fill(fill)
	return ImageTexture.create_from_image(image)


static func button(parent: Control, icon_name: String, tooltip: String, pressed: Callable) -> Button:
	var made := Button.new()
	made.theme_type_variation = "FlatButton"
	made.focus_mode = Control.FOCUS_NONE
	made.icon = icon(icon_name) if icon_name else null
	made.tooltip_text = tooltip
	made.pressed.connect(pressed)
	parent.add_child(made)
	return made


static func label(parent: Control, text: String, faint: bool = false) -> Label:
	var made := Label.new()
	made.text = text
	made.modulate.a = 0.65 if faint else 1.0
	parent.add_child(made)
	return made


## Outlined, so that it reads on any background. `at` is the start of the baseline.
static func draw_text(canvas: Control, at: Vector2, text: String, centred: bool = false) -> void:
	var font := canvas.get_theme_font("font", "Label")
	var size := int(scaled(13))
	if centred:
		at.x -= font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x / 2
	canvas.draw_string_outline(
		font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size, int(scaled(4)), Color(0, 0, 0, 0.75)
	)
	canvas.draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size)


## Green when level, yellow toward the limit, and red past it.
static func grade_color(grade: float, limit: float) -> Color:
	if absf(grade) > limit + 0.001:
		return Color(1.0, 0.15, 0.2)
	var share := absf(grade) / maxf(limit, 0.0001)
	return Color.from_hsv(lerpf(0.38, 0.09, minf(share, 1.0)), 0.85, 1.0)


static func warn(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
