// The painted tint and wetness, and what a TerrainShading adds. It includes terrain.gdshaderinc; terrain.gdshader shows
// its use. `get_color_map` works out the same colours.

#include "terrain.gdshaderinc"

group_uniforms Belvedere;
uniform bool belvedere_has_shading = false;
// Four noises that tile, and their repeats in a metre.
uniform sampler2D belvedere_pattern : filter_linear_mipmap, repeat_enable;
uniform float belvedere_pattern_scale = 0.001;
uniform float belvedere_variation = 0.0;
uniform float belvedere_strata_thickness = 14.0;
uniform float belvedere_sky_occlusion = 0.0;
uniform float belvedere_shore_wetness = 0.0;
// The map `occlusion`, and how wet the shore is.
uniform sampler2DArray belvedere_shade : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_shade_place;
uniform vec4 belvedere_shade_pages = vec4(0.0);
// How much red, green and blue the painted tint takes away, and the painted wetness.
uniform sampler2DArray belvedere_tint : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_tint_place;
uniform vec4 belvedere_tint_pages = vec4(0.0);
group_uniforms;

struct BelvedereShade {
	// Multiplies ALBEDO.
	vec3 color;
	// From 0 to 1. The colour already has its darkening.
	float wetness;
	// Multiplies AO.
	float ao;
};

// Four noises from about -0.5 to 0.5, with patches from hundreds of metres down to a few.
vec4 belvedere_patches(vec2 local) {
	if (belvedere_variation <= 0.0) {
		return vec4(0.0);
	}
	vec2 uv = local * belvedere_pattern_scale;
	return texture(belvedere_pattern, uv) - 0.85 + texture(belvedere_pattern, mat2(vec2(5.9, 4.4), vec2(-4.4, 5.9)) * uv) * 0.7;
}

// `variation` is the share of the colour's variation that the surface takes.
BelvedereShade belvedere_shade_at(vec2 local, float depth, vec4 patches, float variation, bool output_is_srgb) {
	// The maps are of the open ground, and fade out over the first of the horizon.
	float is_open = clamp(1.0 - abs(depth), 0.0, 1.0) * max(1.0 - belvedere_beyond(local) * 100.0, 0.0);
	vec3 light = max(1.0 + (patches.x + patches.y * vec3(1.0, 0.35, -0.15)) * belvedere_variation * variation, 0.1);
	float wetness = 0.0;
	float ao = 1.0;
	if (belvedere_shade_pages.z > 0.0) {
		vec2 shade = belvedere_read(belvedere_shade, belvedere_shade_place, belvedere_shade_pages, 0, local).xy * is_open;
		ao = 1.0 / (1.0 + shade.x * 2.6 * belvedere_sky_occlusion);
		wetness = shade.y * belvedere_shore_wetness;
	}
	vec3 tint = vec3(1.0);
	if (belvedere_tint_pages.z > 0.0) {
		vec4 painted = belvedere_read(belvedere_tint, belvedere_tint_place, belvedere_tint_pages, 0, local) * is_open;
		tint = belvedere_albedo(1.0 - painted.rgb, output_is_srgb);
		wetness = max(wetness, painted.a);
	}
	// AO dims only the sky's light, so some of it goes into the colour, where it shows under the sun too.
	light *= mix(1.0, 0.42, wetness) * mix(ao, 1.0, 0.55);
	return BelvedereShade(tint * (output_is_srgb ? pow(light, vec3(0.4545)) : light), wetness, ao);
}

float belvedere_wet_roughness(float roughness, float wetness) {
	return mix(roughness, min(roughness, 0.4), wetness * wetness);
}
