// Works out which texture slots lie at a place, four slots to a vector. textures.gdshaderinc includes it.
// `get_texture_weights` stacks them in the same way.

#include "terrain.gdshaderinc"

group_uniforms Belvedere;
uniform int belvedere_texture_count = 0;
// Four for each four slots: whether they are automatic, their least and greatest slopes, and one over their feathers.
uniform vec4 belvedere_bands[16];
// The slots that cover caves' floors, walls and roofs, or -1.
uniform ivec3 belvedere_cave_slots = ivec3(-1);
// For each four slots, the plane that holds their weights, or -1.
uniform ivec4 belvedere_automatic_planes = ivec4(-1);
uniform ivec4 belvedere_painted_planes = ivec4(-1);
uniform sampler2DArray belvedere_weights : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_weights_place;
uniform vec4 belvedere_weights_pages = vec4(0.0);
// The automatic planes on the horizon, with a row for each of its rings.
uniform sampler2DArray belvedere_far_weights : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_far_weights_place;
uniform vec4 belvedere_far_weights_pages = vec4(0.0);
group_uniforms;

// The strongest slots at a place, strongest first.
struct BelvedereStack {
	ivec3 slots;
	vec3 shares;
};

// The weight with which each of the sixteen slots is painted on a vertex of a cave.
mat4 belvedere_cave_paint(vec3 morph) {
	mat4 paint = mat4(0.0);
	if (morph.z < 0.0) {
		ivec2 pairs = ivec2(morph.xy);
		ivec4 entries = ivec4(pairs & ivec2(4095), pairs >> ivec2(12));
		vec4 weights = vec4(entries & ivec4(255)) / 255.0;
		for (int slot = 0; slot < 16; slot++) {
			paint[slot / 4][slot % 4] = dot(weights, vec4(equal(entries >> ivec4(8), ivec4(slot))));
		}
	}
	return paint;
}

// The texel of `belvedere_far_weights` for a place on the horizon.
vec2 belvedere_far_texel(vec2 local) {
	vec2 half_size = belvedere_normals_place.zw / belvedere_normals_place.xy;
	float beyond = max(max(abs(local.x) - half_size.x, abs(local.y) - half_size.y), 0.0);
	vec2 on_square = local / (half_size + beyond);
	float sides = abs(on_square.y) >= abs(on_square.x)
			? (on_square.y < 0.0 ? 0.5 + on_square.x * 0.5 : 2.5 - on_square.x * 0.5)
			: (on_square.x > 0.0 ? 1.5 + on_square.y * 0.5 : 3.5 - on_square.y * 0.5);
	return vec2(sides, log(1.0 + beyond / max(half_size.x, half_size.y))) * belvedere_far_weights_place.xy;
}

// Each of four slots takes its weight of what is left, the last first.
vec4 belvedere_take_shares(vec4 weights, inout float left) {
	vec3 passed = 1.0 - weights.yzw;
	vec4 shares = weights * vec4(passed.x * passed.y * passed.z, passed.y * passed.z, passed.z, 1.0) * left;
	left -= dot(shares, vec4(1.0));
	return shares;
}

// Each of four slots takes its amount, or all that is left, the last first.
vec4 belvedere_take_amounts(vec4 amounts, inout float left) {
	vec4 before = vec4(amounts.y + amounts.z + amounts.w, amounts.z + amounts.w, amounts.w, 0.0);
	vec4 shares = clamp(left - before, vec4(0.0), amounts);
	left -= dot(shares, vec4(1.0));
	return shares;
}

// Puts a key among the three greatest.
vec3 belvedere_ranked(vec3 greatest, float key) {
	return max(greatest, vec3(key, min(greatest.xy, key)));
}

// `normal` is that of the ground. `wander` is noise from about -0.5 to 0.5, which frays borders on the horizon.
BelvedereStack belvedere_stack(vec2 local, vec3 normal, float depth, mat4 cave_paint, vec2 wander) {
	BelvederePlace place = belvedere_place(belvedere_weights_place, belvedere_weights_pages, local);
	float faded = min(belvedere_beyond(local) * 100.0, 1.0);
	float dug = clamp(depth, 0.0, 1.0);
	float slope = mix(degrees(acos(clamp(normal.y, 0.0, 1.0))), 90.0, dug);
	int last_four = (belvedere_texture_count - 1) / 4;

	// Each takes its share of what is left: paint on caves, their own textures, paint from above, then the rules.
	mat4 laid = mat4(0.0);
	float left = 1.0;
	if (depth != 0.0 || belvedere_painted_planes != ivec4(-1)) {
		vec3 facing = vec3(smoothstep(0.55, 0.85, normal.y), 0.0, smoothstep(0.35, 0.7, -normal.y));
		facing.y = 1.0 - facing.x - facing.z;
		// The top of what has been built out is ground like any other.
		facing *= dug + clamp(-depth, 0.0, 1.0) * vec3(0.0, 1.0, 1.0);
		laid = cave_paint * min(abs(depth), 1.0);
		float unpainted = max(1.0 - dot(laid * vec4(1.0), vec4(1.0)), 0.0);
		left = unpainted;
		for (int four = last_four; four >= 0; four--) {
			ivec4 slots = ivec4(0, 1, 2, 3) + four * 4;
			vec4 amounts = vec4(equal(slots, ivec4(belvedere_cave_slots.x))) * facing.x
					+ vec4(equal(slots, ivec4(belvedere_cave_slots.y))) * facing.y
					+ vec4(equal(slots, ivec4(belvedere_cave_slots.z))) * facing.z;
			if (belvedere_painted_planes[four] >= 0) {
				vec4 painted = belvedere_read_at(belvedere_weights, belvedere_weights_pages, belvedere_painted_planes[four], place);
				amounts += painted * (1.0 - dot(facing, vec3(1.0))) * (1.0 - faded);
			}
			laid += outerProduct(belvedere_take_amounts(amounts * unpainted, left), vec4(equal(ivec4(0, 1, 2, 3), ivec4(four))));
		}
	}

	vec2 far_texel = vec2(0.0);
	if (faded > 0.0) {
		far_texel = belvedere_far_texel(local) + wander * 2.5;
	}
	// A key is a share in 4096ths, times 16, plus its slot.
	vec3 keys = vec3(0.0);
	for (int four = last_four; four >= 0; four--) {
		vec4 outside = max(belvedere_bands[four * 4 + 1] - slope, slope - belvedere_bands[four * 4 + 2]);
		vec4 weights = belvedere_bands[four * 4] * (1.0 - smoothstep(0.0, 1.0, outside * belvedere_bands[four * 4 + 3]));
		int plane = belvedere_automatic_planes[four];
		if (plane >= 0) {
			vec4 ruled = belvedere_read_at(belvedere_weights, belvedere_weights_pages, plane, place);
			if (faded > 0.0 && belvedere_far_weights_pages.z > 0.0) {
				ruled = mix(ruled, belvedere_bilinear(belvedere_far_weights, belvedere_far_weights_pages, plane, far_texel, 0), faded);
			}
			weights *= ruled;
		}
		weights.x = four == 0 ? 1.0 : weights.x;
		vec4 shares = belvedere_take_shares(weights, left) + laid * vec4(equal(ivec4(0, 1, 2, 3), ivec4(four)));
		vec4 own = floor(shares * 4096.0) * 16.0 + vec4(0.0, 1.0, 2.0, 3.0) + float(four * 4);
		keys = belvedere_ranked(belvedere_ranked(belvedere_ranked(belvedere_ranked(keys, own.x), own.y), own.z), own.w);
	}
	return BelvedereStack(ivec3(keys) & ivec3(15), floor(keys / 16.0) / 4096.0);
}
