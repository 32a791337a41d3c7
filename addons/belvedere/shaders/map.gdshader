// The editor's map: the ground's colour or its biomes, with hill shading, water, and the mask or slope limit being painted.
shader_type canvas_item;

const vec3 TOWARD_LIGHT = vec3(-0.5, 0.75, -0.43);
const vec3 WATER = vec3(0.2, 0.42, 0.62);

uniform sampler2D heights : filter_linear, repeat_disable;
uniform sampler2D water_depths : filter_linear, repeat_disable;
uniform sampler2D colors : filter_linear, repeat_disable;
uniform bool shows_biomes;
uniform sampler2D ids : filter_nearest, repeat_disable;
uniform sampler2D palette : filter_nearest, repeat_disable;
uniform sampler2D paint : filter_linear, repeat_disable;
uniform vec4 paint_color;
// The values of `paint` at which its colour is absent and full.
uniform vec2 paint_range;
// Metres.
uniform vec2 extent;

void fragment() {
	vec2 size = vec2(textureSize(heights, 0));
	vec2 at = (UV * (size - 1.0) + 0.5) / size;
	vec2 across = vec2(1.0 / size.x, 0.0);
	vec2 down = vec2(0.0, 1.0 / size.y);
	vec2 rise = vec2(texture(heights, at + across).r - texture(heights, at - across).r,
			texture(heights, at + down).r - texture(heights, at - down).r) * size / (2.0 * extent);
	float light = 0.5 + 0.8 * max(dot(normalize(vec3(-rise.x, 1.0, -rise.y)), TOWARD_LIGHT), 0.0);
	vec3 ground = texture(colors, at).rgb;
	if (shows_biomes) {
		ground = texelFetch(palette, ivec2(int(round(texture(ids, at).r * 255.0)), 0), 0).rgb;
	}
	ground = mix(ground, WATER, smoothstep(0.0, 0.3, texture(water_depths, at).r) * 0.85);
	float share = clamp((texture(paint, at).r - paint_range.x) / (paint_range.y - paint_range.x), 0.0, 1.0);
	COLOR = vec4(mix(ground, paint_color.rgb, share * paint_color.a) * light, 1.0);
}
