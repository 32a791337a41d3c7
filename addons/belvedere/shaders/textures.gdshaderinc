// Blends the terrain's texture slots. It includes terrain.gdshaderinc; see textured.gdshader for its use.
//
// Define BELVEDERE_LIGHT before including it for one slot's pattern at a place rather than three, with no detiling and no
// strata.

#include "shading.gdshaderinc"
#include "stacking.gdshaderinc"

#ifdef BELVEDERE_LIGHT
#define BELVEDERE_SHARPNESS 0.7
#else
#define BELVEDERE_SHARPNESS 0.25
#endif

group_uniforms Belvedere;
// Colour with height, and the normal's X and Y with roughness and occlusion.
uniform sampler2DArray belvedere_albedos : source_color, filter_linear_mipmap, repeat_enable;
uniform sampler2DArray belvedere_surfaces : filter_linear_mipmap, repeat_enable;
// When they are compressed, the normal's X and the occlusion have changed places.
uniform bool belvedere_is_compressed = false;
// Three for each slot: its tint and roughness; its tiling, detiling, layer of the arrays or -1, and far tiling; its mean
// height, strata and share of the variation.
uniform vec4 belvedere_slots[48];
// Each slot's mean sRGB colour.
uniform vec3 belvedere_mean_colors[16];
group_uniforms;

struct BelvedereSurface {
	vec3 albedo;
	float height;
	// In local space.
	vec3 normal;
	float roughness;
	float ao;
};

void belvedere_add(inout BelvedereSurface sum, BelvedereSurface part, float share) {
	sum.albedo += part.albedo * share;
	sum.height += part.height * share;
	sum.normal += part.normal * share;
	sum.roughness += part.roughness * share;
	sum.ao += part.ao * share;
}

// What a pixel covers of a texture: the mipmap to read, and how far to either side of its middle.
struct BelvedereFootprint {
	float level;
	vec2 spread;
};

// Anisotropy is done here, with two taps along the pixel's longer side. Some drivers' own filter looks at where the
// neighbouring pixels read, and draws a dotted line wherever those have another slot, projection or copy.
BelvedereFootprint belvedere_footprint(vec2 along_x, vec2 along_y) {
	vec2 longer = dot(along_x, along_x) > dot(along_y, along_y) ? along_x : along_y;
	float length_of_longer = max(length(longer), 1e-9);
	float shorter = abs(along_x.x * along_y.y - along_x.y * along_y.x) / length_of_longer;
	// One tap serves until the pixel is half as long again as it is wide.
	float excess = max(length_of_longer - shorter * 1.5, 0.0);
#ifdef BELVEDERE_LIGHT
	float width = shorter + excess * 0.6;
#else
	float width = shorter + excess * 0.2;
#endif
	float level = log2(width * float(textureSize(belvedere_albedos, 0).x));
	return BelvedereFootprint(level, longer * excess / length_of_longer * 0.3);
}

// One copy of a layer of the arrays, turned and shifted. The normal comes back as its tilt along the plane's two axes.
BelvedereSurface belvedere_copy(float layer, vec2 uv, BelvedereFootprint footprint, mat2 turn, vec2 shift) {
	vec3 at = vec3(turn * uv + shift, layer);
#ifdef BELVEDERE_LIGHT
	vec4 color = textureLod(belvedere_albedos, at, footprint.level);
#else
	vec3 spread = vec3(turn * footprint.spread, 0.0);
	vec4 color = textureLod(belvedere_albedos, at - spread, footprint.level);
	if (footprint.spread != vec2(0.0)) {
		color = (color + textureLod(belvedere_albedos, at + spread, footprint.level)) * 0.5;
	}
#endif
	// It has one tap, so it is blurred a little more, or its highlights would sparkle.
	vec4 surface = textureLod(belvedere_surfaces, at, footprint.level + 0.5);
	surface = belvedere_is_compressed ? surface.wyzx : surface;
	return BelvedereSurface(color.rgb, color.a, vec3(((surface.xy * 2.0 - 1.0) * vec2(1.0, -1.0)) * turn, 0.0), surface.z, surface.w);
}

// Detiling blends two copies that are turned and shifted by amounts that vary from place to place. `turning` is the
// share of it that turns them.
BelvedereSurface belvedere_detiled(float layer, vec2 uv, vec2 along_x, vec2 along_y, float detiling, float turning) {
	BelvedereFootprint footprint = belvedere_footprint(along_x, along_y);
#ifdef BELVEDERE_LIGHT
	return belvedere_copy(layer, uv, footprint, mat2(1.0), vec2(0.0));
#else
	float variant = detiling > 0.0 ? belvedere_noise(uv * 0.37) * 5.0 + 9.0 : 0.0;
	float second = smoothstep(-1.0, 1.0, (fract(variant) - 0.5) * (belvedere_has_shading ? 9.0 : 5.0));
	BelvedereSurface sum = BelvedereSurface(vec3(0.0), 0.0, vec3(0.0), 0.0, 0.0);
	// The nearer variant comes first, so that pixels which need only that one are done together.
	float index = round(variant);
	float share = max(second, 1.0 - second);
	for (float left = 1.0; left > 0.0; left -= share) {
		if (left < 1.0) {
			index = 2.0 * floor(variant) + 1.0 - index;
			share = left;
		}
		float angle = sin(index * 12.9) * PI * detiling * turning;
		mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
		belvedere_add(sum, belvedere_copy(layer, uv, footprint, turn, sin(index * vec2(3.1, 7.7)) * detiling), share);
	}
	return sum;
#endif
}

// One slot on one plane.
BelvedereSurface belvedere_plane(int slot, vec2 uv, vec2 along_x, vec2 along_y, float detiling) {
	return belvedere_detiled(belvedere_slots[slot * 3 + 1].z, uv, along_x, along_y, detiling, 1.0);
}

// The metres across a pixel, whichever way the ground lies. It is the lesser singular value of the two steps.
float belvedere_pixel_size(vec3 along_x, vec3 along_y) {
	vec2 squares = vec2(dot(along_x, along_x), dot(along_y, along_y));
	float greater = (squares.x + squares.y) * 0.5 + length(vec2((squares.x - squares.y) * 0.5, dot(along_x, along_y)));
	return length(cross(along_x, along_y)) * inversesqrt(max(greater, 1e-20));
}

// The share of each of the three projections, along X, Y and Z.
vec3 belvedere_projections(vec3 normal) {
	vec3 shares = max(abs(normal) - vec3(0.5, 0.4, 0.5), vec3(0.0));
	shares *= shares;
	// A projection that would hardly show is left out.
	shares = max(shares - max(shares.x, max(shares.y, shares.z)) * (belvedere_has_shading ? BELVEDERE_SHARPNESS : 0.0), vec3(0.0));
	return shares / (shares.x + shares.y + shares.z);
}

// How far a slot has gone over to its far tiling. It does so as a repeat shrinks from about 170 pixels to 90.
float belvedere_farness(vec4 tiling, float pixel_size) {
	return tiling.w > 0.0 ? smoothstep(1.0 / 170.0, 1.0 / 90.0, pixel_size * tiling.x) : 0.0;
}

// One slot, projected from above and, where the ground is steep, from the sides.
BelvedereSurface belvedere_slot(int slot, vec3 local, vec3 normal, vec3 along_x, vec3 along_y, bool output_is_srgb) {
	vec4 tint = belvedere_slots[slot * 3];
	vec4 tiling = belvedere_slots[slot * 3 + 1];
	float pixel_size = belvedere_pixel_size(along_x, along_y);
	float farness = belvedere_farness(tiling, pixel_size);
	BelvedereSurface sum = BelvedereSurface(vec3(0.0), 0.0, vec3(0.0), 0.0, 0.0);
	if (tiling.z < 0.0) {
		sum = BelvedereSurface(belvedere_albedo(belvedere_mean_colors[slot], output_is_srgb), 0.5, vec3(0.0), 1.0, 1.0);
	}
	// Bedded rock is projected from the sides on gentler slopes too, where its beds would otherwise run one way across the map.
	bool is_bedded = belvedere_slots[slot * 3 + 2].y > 0.0;
	vec3 facing = is_bedded ? normalize(normal * vec3(1.0, 0.5, 1.0)) : normal;
	// The strongest projection and scale that is left is drawn next, so that pixels which need few are done together.
	vec3 projections = tiling.z < 0.0 ? vec3(0.0) : belvedere_projections(facing);
	vec3 near = projections * (1.0 - farness);
	vec3 far = projections * farness;
	for (int step = 0; step < 6; step++) {
		vec3 strongest = max(near, far);
		float share = max(strongest.x, max(strongest.y, strongest.z));
		if (share <= 0.0) {
			break;
		}
		vec3 axis = strongest.y == share ? vec3(0.0, 1.0, 0.0) : (strongest.x == share ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0));
		bool is_far = dot(far, axis) == share;
		near *= is_far ? vec3(1.0) : 1.0 - axis;
		far *= is_far ? 1.0 - axis : vec3(1.0);
		vec3 u = vec3(1.0 - axis.x, 0.0, axis.x);
		vec3 v = vec3(0.0, axis.y - 1.0, axis.y);
		mat3 onto = mat3(u, v, vec3(0.0)) * (is_far ? tiling.w : tiling.x);
		// Beds of rock must stay level on a wall.
		float turning = is_bedded ? max(axis.y, 0.04) : 1.0;
		BelvedereSurface own = belvedere_detiled(tiling.z, (local * onto).xy, (along_x * onto).xy, (along_y * onto).xy, tiling.y, turning);
		// The far copy stands for bumps of many metres, which are gentler than the small ones that it was made from.
		own.normal = (u * own.normal.x + v * own.normal.y) * (is_far ? 0.6 : 1.0);
		belvedere_add(sum, own, share);
	}
	sum.albedo *= belvedere_albedo(tint.rgb, output_is_srgb);
	sum.roughness *= tint.a;
	return sum;
}

// Bands a surface by height, with beds that dip a little and wander. `strength` is from 0 to 1.
void belvedere_add_strata(inout BelvedereSurface surface, vec3 local, float wander, float pixel_size, float strength, bool output_is_srgb) {
	float scale = 0.125 / belvedere_strata_thickness;
	vec2 uv = vec2((local.y + dot(local.xz, vec2(0.04, -0.025))) * scale + wander * 0.06, (local.x + local.z * 0.7) * scale * 0.025);
	vec3 beds = (textureLod(belvedere_pattern, uv, log2(pixel_size * scale * 256.0)).xyz - 0.5) * strength;
	vec3 light = max(1.0 + beds.x * 2.0 + beds.y * vec3(1.1, 0.1, -0.6), 0.2);
	surface.albedo *= output_is_srgb ? pow(light, vec3(0.4545)) : light;
	surface.normal.y += beds.z * 1.4;
}

#ifdef BELVEDERE_LIGHT
// The strongest slot's pattern, in the blended colour of all. `extras` gets its strata and its share of the variation.
BelvedereSurface belvedere_blend(BelvedereStack stack, vec3 local, vec3 normal, bool output_is_srgb, out vec2 extras) {
	BelvedereSurface surface = belvedere_slot(stack.slots.x, local, normal, dFdx(local), dFdy(local), output_is_srgb);
	vec2 shares = stack.shares.xy * stack.shares.xy * stack.shares.xy;
	float second = shares.y / (shares.x + shares.y + 1e-9);
	vec3 own = belvedere_mean_colors[stack.slots.x] * belvedere_slots[stack.slots.x * 3].rgb;
	vec3 other = belvedere_mean_colors[stack.slots.y] * belvedere_slots[stack.slots.y * 3].rgb;
	vec3 ratio = (mix(own, other, second) + 0.02) / (own + 0.02);
	surface.albedo *= output_is_srgb ? ratio : ratio * ratio;
	extras = vec2(0.0, mix(belvedere_slots[stack.slots.x * 3 + 2].z, belvedere_slots[stack.slots.y * 3 + 2].z, second));
	return surface;
}
#else
// The slots blended by their heights. `extras` gets their strata and their share of the variation.
BelvedereSurface belvedere_blend(BelvedereStack stack, vec3 local, vec3 normal, bool output_is_srgb, out vec2 extras) {
	vec3 along_x = dFdx(local);
	vec3 along_y = dFdy(local);
	BelvedereSurface sum = BelvedereSurface(vec3(0.0), 0.0, vec3(0.0), 0.0, 0.0);
	extras = vec2(0.0);
	float total = 1e-9;
	// Once it is cubed, a share under this hardly shows. With shading it is faded out, and costs nothing.
	float least = belvedere_has_shading ? max(stack.shares.x * 0.35, 0.01) : 0.01;
	for (int rank = 0; rank < 3 && stack.shares.x > least; rank++) {
		BelvedereSurface own = belvedere_slot(stack.slots.x, local, normal, along_x, along_y, output_is_srgb);
		vec3 numbers = belvedere_slots[stack.slots.x * 3 + 2].xyz;
		// With shading, heights count from their mean, so that no texture spreads further than its rules say.
		float share = stack.shares.x * (belvedere_has_shading ? exp2((own.height - numbers.x) * 3.0) : 0.4 + own.height);
		share *= share * share * (belvedere_has_shading ? smoothstep(least, least * 1.5, stack.shares.x) : 1.0);
		belvedere_add(sum, own, share);
		extras += numbers.yz * share;
		total += share;
		stack = BelvedereStack(stack.slots.yzx, stack.shares.yzx);
	}
	BelvedereSurface surface = BelvedereSurface(vec3(0.0), 0.0, vec3(0.0), 0.0, 0.0);
	belvedere_add(surface, sum, 1.0 / total);
	extras /= total;
	return surface;
}
#endif

// The strongest slots at a place, blended, with the tint and the shading. `normal` is that of the ground.
BelvedereSurface belvedere_surface(vec3 local, vec3 normal, float depth, mat4 cave_paint, bool output_is_srgb) {
	vec4 patches = belvedere_patches(local.xz);
	BelvedereStack stack = belvedere_stack(local.xz, normal, depth, cave_paint, patches.zw);
	vec2 extras;
	BelvedereSurface surface = belvedere_blend(stack, local, normal, output_is_srgb, extras);
#ifndef BELVEDERE_LIGHT
	float pixel_size = belvedere_pixel_size(dFdx(local), dFdy(local));
	float strata = extras.x * smoothstep(0.95, 0.7, normal.y);
	if (strata > 0.0) {
		belvedere_add_strata(surface, local, patches.z, pixel_size, strata, output_is_srgb);
	}
#endif
	BelvedereShade shade = belvedere_shade_at(local.xz, depth, patches, extras.y, output_is_srgb);
	surface.albedo *= shade.color;
	surface.roughness = belvedere_wet_roughness(surface.roughness, shade.wetness);
	surface.ao *= shade.ao;
	surface.normal = normalize(normal + surface.normal - normal * dot(surface.normal, normal));
	return surface;
}
