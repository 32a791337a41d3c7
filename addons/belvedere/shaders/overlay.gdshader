// Draws one of the terrain's maps over its material. The extension's table of overlays sets the uniforms.
shader_type spatial;
render_mode unshaded, depth_draw_never, shadows_disabled, fog_disabled, skip_vertex_transform;

#include "terrain.gdshaderinc"

// One of these is true.
uniform bool shows_biomes = false;
uniform bool shows_mask = false;
uniform bool shows_channel = false;
uniform bool shows_contours = false;
uniform bool shows_rule = false;
uniform bool shows_steepness = false;
uniform bool shows_map = false;

// The sRGB colour of the mask shown, or of each value of the channel shown, with that value.
uniform vec4 belvedere_palette[64];
uniform sampler2DArray belvedere_map : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_map_place;
uniform vec4 belvedere_map_pages = vec4(0.0);
// The share that the rule allows.
uniform sampler2DArray belvedere_allowed : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_allowed_place;
uniform vec4 belvedere_allowed_pages = vec4(0.0);

// sRGB, at five even steps.
uniform vec3 ramp_colors[5];
// The values at the ramp's two ends.
uniform vec2 ramp_range = vec2(0.0, 1.0);
uniform float ramp_opacity = 1.0;
// The magnitudes at which the ramp is invisible and at which it is full.
uniform vec2 ramp_fade = vec2(-2.0, -1.0);
// A line is drawn at each multiple of this, unless it is 0.
uniform float ramp_line_step = 0.0;

varying vec3 local;
varying vec3 local_normal;
varying float depth;

// 1 on a line about a pixel wide at each whole number, fading where the lines crowd.
float lines(float value, float width) {
	float step_size = max(fwidth(value), 1e-6);
	float apart = abs(fract(value + 0.5) - 0.5) / step_size;
	// Level ground that lies exactly on a line would be filled by it.
	return (1.0 - smoothstep(width - 0.5, width + 0.5, apart)) * (1.0 - smoothstep(0.15, 0.4, step_size)) * step(2e-6, step_size);
}

vec4 ramp(float value) {
	float at = clamp((value - ramp_range.x) / (ramp_range.y - ramp_range.x), 0.0, 1.0) * 4.0;
	int index = min(int(at), 3);
	vec3 color = mix(ramp_colors[index], ramp_colors[index + 1], at - float(index));
	if (ramp_line_step > 0.0) {
		color *= 1.0 - 0.45 * lines(value / ramp_line_step, 0.6);
	}
	return vec4(color, ramp_opacity * smoothstep(0.0, 1.0, (abs(value) - ramp_fade.x) / (ramp_fade.y - ramp_fade.x)));
}

void vertex() {
	local = belvedere_morph(VERTEX, CUSTOM3.xyz);
	local_normal = NORMAL;
	depth = belvedere_depth(CUSTOM3.xyz);
	// A little toward the camera, so that it wins the depth test against the ground under it.
	VERTEX = (MODELVIEW_MATRIX * vec4(local, 1.0)).xyz;
	VERTEX = PROJECTION_MATRIX[3][3] == 0.0 ? VERTEX * 0.9995 : VERTEX + vec3(0.0, 0.0, 0.1);
}

void fragment() {
	if (belvedere_beyond(local.xz) > 0.0) {
		discard;
	}
	vec3 normal = belvedere_normal(local.xz, local_normal, depth);
	float value = 0.0;
	if (belvedere_map_pages.z > 0.0) {
		value = belvedere_bilinear(belvedere_map, belvedere_map_pages, 0, local.xz * belvedere_map_place.xy + belvedere_map_place.zw, 0).r;
	}
	vec4 color = vec4(0.0, 0.0, 0.0, 0.85);
	if (shows_steepness) {
		color = ramp(degrees(acos(clamp(normal.y, 0.0, 1.0))));
	} else if (shows_map) {
		color = ramp(value);
	} else if (shows_mask) {
		color = vec4(belvedere_palette[0].rgb * value, mix(0.35, 0.85, value));
	} else if (shows_rule) {
		bool is_ready = belvedere_allowed_pages.z > 0.0;
		float share = is_ready ? belvedere_read(belvedere_allowed, belvedere_allowed_place, belvedere_allowed_pages, 0, local.xz).r : 0.0;
		color = vec4(vec3(1.0, 0.25, 0.75), share * 0.62);
	} else if (shows_contours) {
		color = vec4(0.1, 0.07, 0.04, max(0.5 * lines(local.y / 2.0, 0.5), 0.9 * lines(local.y / 10.0, 0.9)));
	}
	if (shows_channel && belvedere_map_pages.z > 0.0) {
		vec2 texel = local.xz * belvedere_map_place.xy + belvedere_map_place.zw;
		value = belvedere_texel(belvedere_map, belvedere_map_pages, 0, ivec2(round(texel)), 0).r;
		color = vec4(vec3(0.6), value > 0.0 ? 0.8 : 0.0);
		for (int entry = 0; entry < 64; entry++) {
			color.rgb = belvedere_palette[entry].w == value ? belvedere_palette[entry].rgb : color.rgb;
		}
	}
	if (shows_biomes && belvedere_biomes_pages.z > 0.0) {
		vec2 texel = local.xz * belvedere_biomes_place.xy + belvedere_biomes_place.zw;
		vec4 biome = belvedere_texel(belvedere_biomes, belvedere_biomes_pages, 0, ivec2(round(texel)), 0);
		color = vec4(biome.rgb * (fwidth(biome.a) > 0.0 ? 0.35 : 1.0), 0.95);
	}
	// Shading of its own keeps the relief readable under any light.
	float light = 0.62 + 0.38 * dot(normal, normalize(vec3(-0.5, 0.75, -0.4)));
	ALBEDO = belvedere_albedo(color.rgb * light, OUTPUT_IS_SRGB);
	ALPHA = color.a;
}
