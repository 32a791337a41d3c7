// The default material: biome colours, with rock where the ground is steep.
shader_type spatial;

#include "shading.gdshaderinc"

uniform vec3 rock_color : source_color = vec3(0.46, 0.43, 0.39);
// Rock begins to show at the first angle and covers the ground at the second.
uniform vec2 rock_degrees = vec2(36.0, 52.0);

varying vec3 local;
varying vec3 local_normal;
varying float depth;

void vertex() {
	VERTEX = belvedere_morph(VERTEX, CUSTOM3.xyz);
	local = VERTEX;
	local_normal = NORMAL;
	depth = belvedere_depth(CUSTOM3.xyz);
}

void fragment() {
	vec3 normal = belvedere_normal(local.xz, local_normal, depth);
	// Sheared by height, so that walls are not streaked.
	vec2 at = local.xz + local.y * vec2(0.5, -0.35);
	vec2 turned = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8)) * (local.xz + local.y * vec2(-0.4, 0.6));
	float grain = belvedere_mottle(turned / 23.0) * 0.7 + belvedere_mottle(at.yx / 5.3) * 0.5 + belvedere_mottle(turned / 1.1) * 0.4;
	float steepness = degrees(acos(clamp(normal.y, 0.0, 1.0))) + grain * 7.0;
	vec3 ground = belvedere_biome_color(local.xz, COLOR.rgb, OUTPUT_IS_SRGB);
	ground = mix(ground, rock_color, max(smoothstep(rock_degrees.x, rock_degrees.y, steepness) * 0.8, min(depth, 1.0)));
	// Hollows and slopes are a little darker, so that the relief reads even under a high sun.
	float elevation = (local.y - belvedere_height_range.x) / max(belvedere_height_range.y - belvedere_height_range.x, 1.0);
	float shade = (1.0 + grain * 0.24) * mix(0.72, 1.12, smoothstep(0.0, 0.9, elevation)) * mix(1.08, 0.7, smoothstep(4.0, 36.0, steepness));
	BelvedereShade added = belvedere_shade_at(local.xz, depth, belvedere_patches(local.xz), 1.0, OUTPUT_IS_SRGB);
	// Compatibility adds a light that casts shadows in sRGB, which would bleach the colours.
	ALBEDO = ground * added.color * (OUTPUT_IS_SRGB ? pow(shade, 0.4545) * 0.72 : shade);
	NORMAL = normalize(mat3(VIEW_MATRIX * MODEL_MATRIX) * normal);
	AO = added.ao * belvedere_daylight(depth);
	ROUGHNESS = belvedere_wet_roughness(1.0, added.wetness);
	SPECULAR = 0.1;
}
