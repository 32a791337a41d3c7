extends RefCounted
## A long curved thing to stamp on a canvas: a blade, a needle, a twig or a leaf. Sizes are in metres.

const Canvas := preload("canvas.gd")
const SIDE := Canvas.SIDE
## Samples are this many pixels apart, which leaves no holes at any angle.
const STEP := 0.7

## The root is a place in pixels.
var root: Vector2
var heading: Vector2
var length: float
var width: float
## The strand turns through this many radians from its root to its tip.
var bend := 0.0
var root_height := 0.0
## The tip is this much higher than the root.
var rise := 0.0
## The middle is this much higher than a straight line from the root to the tip.
var arch := 0.0
## The spine is this much higher than the edges.
var ridge := 0.0
## The tip is narrower than the root by this share.
var taper := 1.0
## At 1 the strand is pointed at both ends, as a leaf is.
var leafiness := 0.0
var root_color: Color
var tip_color: Color


## Walks along the spine and draws a rib across it at each step. Returns the place of the tip.
func stamp(canvas: Canvas) -> Vector2:
	var heights := canvas.heights
	var colors := canvas.colors
	var steps := ceili(length * canvas.pixels_per_metre / STEP)
	var place := root
	for step: int in steps:
		var along := float(step) / steps
		var stride := heading.rotated(bend * along) * STEP
		var sideways := stride.orthogonal()
		var outline := lerpf(1.0 - taper * along * along, sin(pow(along, 0.75) * PI), leafiness)
		var samples := ceili(width * outline * canvas.pixels_per_metre / STEP)
		var spine := root_height + (rise + arch * 4.0 * (1.0 - along)) * along
		var color := root_color.lerp(tip_color, along)
		for sample: int in samples:
			var offset := sample - (samples - 1) * 0.5
			var pixel := Vector2i((place + sideways * offset).floor())
			var index := posmod(pixel.y, SIDE) * SIDE + posmod(pixel.x, SIDE)
			var height := spine - ridge * pow(offset * 2.0 / samples, 2.0)
			if height > heights[index]:
				heights[index] = height
				colors[index] = color
		place += stride
	return place
