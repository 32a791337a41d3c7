// The default material of a terrain that has texture slots.
shader_type spatial;

#include "textures.gdshaderinc"

varying vec3 local;
varying vec3 local_normal;
varying float depth;
varying mat4 cave_paint;

void vertex() {
	VERTEX = belvedere_morph(VERTEX, CUSTOM3.xyz);
	local = VERTEX;
	local_normal = NORMAL;
	depth = belvedere_depth(CUSTOM3.xyz);
	cave_paint = belvedere_cave_paint(CUSTOM3.xyz);
}

void fragment() {
	vec3 normal = belvedere_normal(local.xz, local_normal, depth);
	BelvedereSurface surface = belvedere_surface(local, normal, depth, cave_paint, OUTPUT_IS_SRGB);
	ALBEDO = surface.albedo;
	if (!belvedere_has_shading) {
		// Broad patches of light and dark keep distant ground from going flat once its textures have blurred.
		ALBEDO *= 1.0 + (belvedere_mottle(local.xz / 37.0) + belvedere_mottle(local.zx / 9.0)) * 0.13;
	}
	// Compatibility adds a light that casts shadows in sRGB, which would bleach the colours.
	ALBEDO *= OUTPUT_IS_SRGB ? 0.72 : 1.0;
	NORMAL = normalize(mat3(VIEW_MATRIX * MODEL_MATRIX) * surface.normal);
	ROUGHNESS = surface.roughness;
	AO = surface.ao * belvedere_daylight(depth);
	SPECULAR = 0.2;
}
