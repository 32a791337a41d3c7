// Blends the terrain's texture slots. It includes terrain.gdshaderinc; see textured.gdshader for its use.

#include "terrain.gdshaderinc"

group_uniforms Belvedere;
uniform int belvedere_texture_count = 0;
// Colour with height, and the normal's X and Y with roughness and occlusion.
uniform sampler2DArray belvedere_albedos : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray belvedere_surfaces : filter_linear_mipmap_anisotropic, repeat_enable;
// Three for each slot: its tint and roughness; its tiling, detiling, whether it is automatic, and the place of its
// automatic weight; its slope band's ends and feather, and the place of its painted weight. -1 is no place.
uniform vec4 belvedere_slots[48];
// The slots that cover caves' floors, walls and roofs, or -1.
uniform ivec3 belvedere_cave_slots = ivec3(-1);
uniform int belvedere_weight_count = 0;
uniform sampler2DArray belvedere_weights : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_weights_place;
uniform vec4 belvedere_weights_pages = vec4(0.0);
// The share of each weight that is kept on the horizon.
uniform vec4 belvedere_far_weights[8];
group_uniforms;

struct BelvedereSurface {
	vec3 albedo;
	float height;
	// In local space.
	vec3 normal;
	float roughness;
	float ao;
};

// The weight with which each of the sixteen slots is painted on a vertex of a cave.
mat4 belvedere_cave_paint(vec3 morph) {
	mat4 paint = mat4(0.0);
	ivec2 pairs = morph.z < 0.0 ? ivec2(morph.xy) : ivec2(0);
	ivec4 entries = ivec4(pairs & ivec2(4095), pairs >> ivec2(12));
	vec4 weights = vec4(entries & ivec4(255)) / 255.0;
	for (int slot = 0; slot < 16; slot++) {
		paint[slot / 4][slot % 4] = dot(weights, vec4(equal(entries >> ivec4(8), ivec4(slot))));
	}
	return paint;
}

// One slot on one plane. Detiling blends two copies that are turned and shifted by amounts that vary from place to
// place. The normal comes back as its tilt along the plane's two axes.
BelvedereSurface belvedere_plane(int slot, vec2 uv, vec2 along_x, vec2 along_y, float detiling) {
	float variant = detiling > 0.0 ? belvedere_noise(uv * 0.37) * 5.0 + 9.0 : 0.0;
	float second = smoothstep(0.3, 0.7, fract(variant));
	vec4 color = vec4(0.0);
	vec4 surface = vec4(0.0);
	for (int copy = 0; copy < 2; copy++) {
		// One copy takes the even variants and the other the odd, so that each changes only while it is unseen.
		float later = mod(floor(variant) + float(copy), 2.0);
		float share = mix(1.0 - second, second, later);
		if (share > 0.0) {
			float index = floor(variant) + later;
			float angle = sin(index * 12.9) * PI * detiling;
			mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
			vec3 at = vec3(turn * uv + sin(index * vec2(3.1, 7.7)) * detiling, float(slot));
			vec4 own = textureGrad(belvedere_surfaces, at, turn * along_x, turn * along_y);
			color += textureGrad(belvedere_albedos, at, turn * along_x, turn * along_y) * share;
			surface += vec4(((own.xy * 2.0 - 1.0) * vec2(1.0, -1.0)) * turn, own.zw) * share;
		}
	}
	return BelvedereSurface(color.rgb, color.a, vec3(surface.xy, 0.0), surface.z, surface.w);
}

// One slot, projected from above and, where the ground is steep, from the sides.
BelvedereSurface belvedere_slot(int slot, vec3 local, vec3 normal, vec3 along_x, vec3 along_y, bool output_is_srgb) {
	vec4 tint = belvedere_slots[slot * 3];
	vec4 tiling = belvedere_slots[slot * 3 + 1];
	vec3 shares = max(abs(normal) - vec3(0.5, 0.4, 0.5), vec3(0.0));
	shares *= shares;
	shares /= shares.x + shares.y + shares.z;
	BelvedereSurface sum = BelvedereSurface(vec3(0.0), 0.0, vec3(0.0), 0.0, 0.0);
	for (int axis = 0; axis < 3; axis++) {
		if (shares[axis] > 0.0) {
			vec3 u = axis == 0 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
			vec3 v = axis == 1 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0);
			mat3 onto = mat3(u, v, vec3(0.0)) * tiling.x;
			BelvedereSurface own = belvedere_plane(slot, (local * onto).xy, (along_x * onto).xy, (along_y * onto).xy, tiling.y);
			sum.albedo += own.albedo * shares[axis];
			sum.height += own.height * shares[axis];
			sum.normal += (u * own.normal.x + v * own.normal.y) * shares[axis];
			sum.roughness += own.roughness * shares[axis];
			sum.ao += own.ao * shares[axis];
		}
	}
	sum.albedo *= belvedere_albedo(tint.rgb, output_is_srgb);
	sum.roughness *= tint.a;
	return sum;
}

// The three strongest slots at a place, blended by their heights. `normal` is that of the ground.
BelvedereSurface belvedere_surface(vec3 local, vec3 normal, float depth, mat4 cave_paint, bool output_is_srgb) {
	vec2 on_terrain = belvedere_on_edge(local.xz);
	float faded = min(belvedere_beyond(local.xz) * 100.0, 1.0);
	vec4 planes[8];
	for (int plane = 0; plane * 4 < belvedere_weight_count; plane++) {
		planes[plane] = belvedere_read(belvedere_weights, belvedere_weights_place, belvedere_weights_pages, plane, on_terrain);
		planes[plane] *= mix(vec4(1.0), belvedere_far_weights[plane], faded);
	}
	float dug = clamp(depth, 0.0, 1.0);
	float slope = mix(degrees(acos(clamp(normal.y, 0.0, 1.0))), 90.0, dug);
	vec3 facing = vec3(smoothstep(0.55, 0.85, normal.y), 0.0, smoothstep(0.35, 0.7, -normal.y));
	facing.y = 1.0 - facing.x - facing.z;
	// The top of what has been built out is ground like any other.
	facing *= dug + clamp(-depth, 0.0, 1.0) * vec3(0.0, 1.0, 1.0);
	// Each takes its share of what is left: paint on caves, their own textures, paint from above, then the rules.
	float weights[16];
	float left = 1.0;
	for (int slot = 0; slot < belvedere_texture_count; slot++) {
		weights[slot] = cave_paint[slot / 4][slot % 4] * min(abs(depth), 1.0);
		left -= weights[slot];
	}
	float unpainted = left;
	for (int slot = belvedere_texture_count - 1; slot >= 0; slot--) {
		int place = int(belvedere_slots[slot * 3 + 2].w);
		float share = place < 0 ? 0.0 : planes[place / 4][place % 4] * (1.0 - dot(facing, vec3(1.0)));
		share += dot(facing, vec3(equal(belvedere_cave_slots, ivec3(slot))));
		share = min(share * unpainted, left);
		weights[slot] += share;
		left -= share;
	}
	ivec3 best = ivec3(0);
	vec3 shares = vec3(0.0);
	for (int slot = belvedere_texture_count - 1; slot >= 0; slot--) {
		vec4 rule = belvedere_slots[slot * 3 + 1];
		vec4 band = belvedere_slots[slot * 3 + 2];
		int place = int(rule.w);
		float share = rule.z * (place < 0 ? 1.0 : planes[place / 4][place % 4]);
		share *= 1.0 - smoothstep(0.0, band.z + 0.001, max(band.x - slope, slope - band.y));
		share = slot == 0 ? left : share * left;
		left -= share;
		share += weights[slot];
		if (share > shares.x) {
			best = ivec3(slot, best.xy);
			shares = vec3(share, shares.xy);
		} else if (share > shares.y) {
			best.yz = ivec2(slot, best.y);
			shares.yz = vec2(share, shares.y);
		} else if (share > shares.z) {
			best.z = slot;
			shares.z = share;
		}
	}
	vec3 along_x = dFdx(local);
	vec3 along_y = dFdy(local);
	BelvedereSurface sum = BelvedereSurface(vec3(0.0), 0.0, vec3(0.0), 0.0, 0.0);
	float total = 1e-9;
	for (int rank = 0; rank < 3; rank++) {
		if (shares[rank] > 0.01) {
			BelvedereSurface own = belvedere_slot(best[rank], local, normal, along_x, along_y, output_is_srgb);
			float share = pow(shares[rank] * (0.4 + own.height), 3.0);
			sum.albedo += own.albedo * share;
			sum.height += own.height * share;
			sum.normal += own.normal * share;
			sum.roughness += own.roughness * share;
			sum.ao += own.ao * share;
			total += share;
		}
	}
	vec3 tilt = sum.normal / total;
	normal = normalize(normal + tilt - normal * dot(tilt, normal));
	return BelvedereSurface(sum.albedo / total, sum.height / total, normal, sum.roughness / total, sum.ao / total);
}
