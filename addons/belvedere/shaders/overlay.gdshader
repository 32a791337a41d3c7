// Draws one of the terrain's maps over its material. The editor's legend reads the ramps from the constants here.
shader_type spatial;
render_mode unshaded, depth_draw_never, shadows_disabled, fog_disabled, skip_vertex_transform;

#include "terrain.gdshaderinc"

// A TerrainGenerator.PREVIEW_* constant.
uniform int belvedere_overlay = 0;
// The sRGB colour of the mask shown, or of each value of the channel shown, with that value.
uniform vec4 belvedere_palette[64];
uniform sampler2DArray belvedere_map : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_map_place;
uniform vec4 belvedere_map_pages = vec4(0.0);

// sRGB, at five even steps.
const vec3 STEEPNESS[5] = {vec3(0.2, 0.45, 0.75), vec3(0.25, 0.7, 0.55), vec3(0.95, 0.88, 0.3), vec3(0.92, 0.5, 0.18), vec3(0.7, 0.12, 0.2)};
const vec3 NEARNESS[5] = {vec3(1.0, 0.92, 0.4), vec3(0.95, 0.55, 0.25), vec3(0.75, 0.25, 0.45), vec3(0.4, 0.18, 0.55), vec3(0.12, 0.12, 0.3)};
const vec3 EARTHWORKS[5] = {vec3(0.7, 0.1, 0.12), vec3(0.95, 0.55, 0.4), vec3(0.9, 0.9, 0.9), vec3(0.45, 0.7, 0.92), vec3(0.12, 0.3, 0.7)};

varying vec3 local;
varying vec3 local_normal;
varying float depth;

vec3 ramp(vec3 colors[5], float share) {
	float at = clamp(share, 0.0, 1.0) * 4.0;
	int index = min(int(at), 3);
	return mix(colors[index], colors[index + 1], at - float(index));
}

// 1 on a line about a pixel wide at each whole number, fading where the lines crowd.
float lines(float value, float width) {
	float step_size = max(fwidth(value), 1e-6);
	float apart = abs(fract(value + 0.5) - 0.5) / step_size;
	// Level ground that lies exactly on a line would be filled by it.
	return (1.0 - smoothstep(width - 0.5, width + 0.5, apart)) * (1.0 - smoothstep(0.15, 0.4, step_size)) * step(2e-6, step_size);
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
	vec3 normal = belvedere_normal(local.xz, local_normal, depth);
	float value = 0.0;
	if (belvedere_map_pages.z > 0.0) {
		value = belvedere_bilinear(belvedere_map, belvedere_map_pages, 0, local.xz * belvedere_map_place.xy + belvedere_map_place.zw, 0).r;
	}
	vec4 color = vec4(0.0, 0.0, 0.0, 0.85);
	if (belvedere_overlay == 2) {
		color.rgb = ramp(STEEPNESS, degrees(acos(clamp(normal.y, 0.0, 1.0))) / 60.0);
	} else if (belvedere_overlay == 3) {
		color = vec4(belvedere_palette[0].rgb * value, mix(0.35, 0.85, value));
	} else if (belvedere_overlay == 4) {
		color = vec4(ramp(STEEPNESS, value / 60.0), 0.85 * (1.0 - smoothstep(75.0, 90.0, value)));
	} else if (belvedere_overlay == 5 || belvedere_overlay == 6) {
		color.rgb = ramp(NEARNESS, value / 200.0) * (1.0 - 0.45 * lines(value / 25.0, 0.6));
	} else if (belvedere_overlay == 7) {
		color = vec4(ramp(EARTHWORKS, value / 20.0 + 0.5), 0.9 * smoothstep(0.02, 0.4, abs(value)));
	} else if (belvedere_overlay == 8) {
		color = vec4(0.1, 0.07, 0.04, max(0.5 * lines(local.y / 2.0, 0.5), 0.9 * lines(local.y / 10.0, 0.9)));
	}
	if (belvedere_overlay == 9 && belvedere_map_pages.z > 0.0) {
		vec2 texel = local.xz * belvedere_map_place.xy + belvedere_map_place.zw;
		value = belvedere_texel(belvedere_map, belvedere_map_pages, 0, ivec2(round(texel)), 0).r;
		color = vec4(vec3(0.6), value > 0.0 ? 0.8 : 0.0);
		for (int entry = 0; entry < 64; entry++) {
			color.rgb = belvedere_palette[entry].w == value ? belvedere_palette[entry].rgb : color.rgb;
		}
	}
	if (belvedere_overlay == 1 && belvedere_biomes_pages.z > 0.0) {
		vec2 texel = local.xz * belvedere_biomes_place.xy + belvedere_biomes_place.zw;
		vec4 biome = belvedere_texel(belvedere_biomes, belvedere_biomes_pages, 0, ivec2(round(texel)), 0);
		color = vec4(biome.rgb * (fwidth(biome.a) > 0.0 ? 0.35 : 1.0), 0.95);
	}
	// Shading of its own keeps the relief readable under any light.
	float light = 0.62 + 0.38 * dot(normal, normalize(vec3(-0.5, 0.75, -0.4)));
	ALBEDO = belvedere_albedo(color.rgb * light, OUTPUT_IS_SRGB);
	ALPHA = color.a;
}
