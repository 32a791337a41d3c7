// The default material of a terrain that has texture slots.
shader_type spatial;

#include "textures.gdshaderinc"

varying vec3 local;
varying vec3 local_normal;

void vertex() {
	VERTEX = belvedere_morph(VERTEX, CUSTOM3.xyz);
	local = VERTEX;
	local_normal = NORMAL;
}

void fragment() {
	BelvedereSurface surface = belvedere_surface(local, belvedere_normal(local.xz, local_normal), OUTPUT_IS_SRGB);
	// Broad patches of light and dark keep distant ground from going flat once its textures have blurred.
	ALBEDO = surface.albedo * (1.0 + (belvedere_mottle(local.xz / 37.0) + belvedere_mottle(local.zx / 9.0)) * 0.13);
	NORMAL = normalize(mat3(VIEW_MATRIX * MODEL_MATRIX) * surface.normal);
	ROUGHNESS = surface.roughness;
	AO = surface.ao;
	SPECULAR = 0.2;
}
