shader_type spatial;
render_mode blend_mix, depth_draw_always, cull_disabled;

#include "water.gdshaderinc"

group_uniforms color;
/** The silt and the stones that cover the ground under the shallowest water. Alpha is how much of it they hide. */
uniform vec4 bed_color : source_color = vec4(0.3, 0.27, 0.2, 0.75);
uniform vec3 shallow_color : source_color = vec3(0.15, 0.3, 0.27);
uniform vec3 deep_color : source_color = vec3(0.035, 0.14, 0.18);
/** The depth in metres at which the bed is mostly hidden. */
uniform float clarity : hint_range(0.1, 20.0) = 1.1;
/** The depth in metres at which the water has mostly taken its deep colour. */
uniform float color_depth : hint_range(0.1, 30.0) = 2.6;
/** The depth in metres over which the water fades in at its edge. */
uniform float edge_softness : hint_range(0.01, 1.0) = 0.14;

group_uniforms ripples;
uniform sampler2D ripple_map : hint_normal, filter_linear_mipmap_anisotropic, repeat_enable;
/** The metres across one tile of the finest ripples. */
uniform float ripple_size : hint_range(0.5, 50.0) = 5.0;
uniform float ripple_strength : hint_range(0.0, 2.0) = 0.35;
/** How the wind moves still water, in metres a second along the terrain's X and Z. */
uniform vec2 wind = vec2(0.22, 0.13);

group_uniforms foam;
uniform sampler2D foam_map : hint_default_black, filter_linear_mipmap_anisotropic, repeat_enable;
uniform vec3 foam_color : source_color = vec3(0.74, 0.8, 0.82);
uniform float foam_size : hint_range(0.5, 50.0) = 4.5;
uniform float rapids_foam : hint_range(0.0, 2.0) = 1.0;
uniform float shore_foam : hint_range(0.0, 1.0) = 0.45;
/** The depth in metres within which a shore has foam. */
uniform float shore_foam_depth : hint_range(0.01, 3.0) = 0.3;

// The seconds after which a drifting pattern starts afresh. The engine's time wraps at a multiple of it.
const float CYCLE = 1.0;
// Each scale of ripple is turned from the last, so that their tiles never line up.
const mat2 TURN = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8));

void vertex() {
	BELVEDERE_WATER_VERTEX
	POSITION = belvedere_before_far_plane(PROJECTION_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)), CLIP_SPACE_FAR);
}

vec2 slope_of(vec3 texel) {
	return texel.xy * 2.0 - 1.0;
}

void fragment() {
	vec2 place = belvedere_water_position.xz;
	vec2 flow = belvedere_water_flow;
	float depth = mix(belvedere_water_depth, 60.0, belvedere_water_bottomless * belvedere_water_bottomless * step(0.0, belvedere_water_depth));
	float running = smoothstep(0.05, 0.6, length(flow));

	// Broad patches decide where the wind is felt, and when each part of a river starts its cycle.
	float gusts = texture(foam_map, TURN * place / (ripple_size * 110.0) - wind * TIME / (ripple_size * 60.0)).r;
	float lag = texture(foam_map, place / (ripple_size * 14.0)).r;
	float cycles = TIME / CYCLE + lag * 1.5;
	// The tiles are pushed about a little, or they would show in rows from afar.
	vec2 blown = place - wind * TIME + (textureLod(foam_map, place / (ripple_size * 23.0), 3.0).r - 0.5) * vec2(2.6, -1.9) * ripple_size;
	vec2 slope = slope_of(belvedere_flowing(ripple_map, blown / ripple_size, (flow - wind * running) * CYCLE / ripple_size, cycles));
	vec2 middling = slope_of(texture(ripple_map, TURN * (place + wind.yx * TIME) / (ripple_size * 3.1)).rgb) * TURN;
	vec2 broad = slope_of(texture(ripple_map, (place - wind * TIME * 4.0) * TURN / (ripple_size * 13.0)).rgb);
	float openness = smoothstep(1.0, 12.0, depth);
	slope = slope * mix(0.25 + gusts * 0.5, 0.9 + belvedere_water_foam, running) + (middling * 0.4 + TURN * broad * 0.45 * openness) * (1.0 - running);
	slope *= ripple_strength;
	vec3 normal = normalize(belvedere_water_normal + vec3(slope.x, 0.0, slope.y));
	NORMAL = normalize(mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX) * normal) * (FRONT_FACING ? 1.0 : -1.0);

	// The more foam there is, the more of the pattern shows.
	float pattern = belvedere_flowing(foam_map, place / foam_size, flow * CYCLE / foam_size, cycles).r;
	// Broader patches of it come and go across a river, so that no edge of a rapid is ruled straight.
	float patches = belvedere_flowing(foam_map, TURN * place / (foam_size * 4.3), TURN * flow * CYCLE / (foam_size * 4.3), cycles).r;
	pattern = mix(pattern, patches, 0.4);
	// Rocks that stay where they are make some parts of a rapid whiter than the rest.
	float rocks = smoothstep(0.25, 0.75, texture(foam_map, place / (foam_size * 7.0)).r);
	float lapping = 0.5 + 0.5 * sin(TIME * TAU / 4.5 + depth / shore_foam_depth * 5.0 + gusts * 30.0);
	float at_shore = (1.0 - smoothstep(0.0, shore_foam_depth, depth)) * shore_foam * mix(0.55 + 0.55 * lapping, 0.6, running);
	float froth = max(belvedere_water_foam * rapids_foam * mix(0.3, 0.72, rocks), at_shore);
	float foam = smoothstep(0.0, 0.55, pattern + froth - 0.74) * smoothstep(0.0, 0.2, froth);

	float facing = abs(dot(NORMAL, VIEW));
	float mirroring = pow(1.0 - min(facing, 1.0), 4.0);
	float murk = 1.0 - exp(-max(depth, 0.0) * (1.0 + 0.6 * (1.0 - facing)) / clarity);
	vec3 water = mix(shallow_color, deep_color, 1.0 - exp(-max(depth, 0.0) / color_depth));
	water = mix(water, mix(shallow_color, foam_color, 0.15), belvedere_water_foam * belvedere_water_foam);
	// The bed is seen through the ripples, which bend its pattern.
	vec3 bed = bed_color.rgb * (0.55 + 0.9 * texture(foam_map, (place + slope * depth) / 1.7).r);
	float cover = mix(bed_color.a, 1.0, murk);
	ALBEDO = mix(mix(bed, water, murk / max(cover, 0.001)), foam_color, foam);
	ALPHA = max(mix(cover, 1.0, mirroring), foam) * smoothstep(0.0, edge_softness, depth);
	// Ripples that are too far off to be seen still spread the sun's glint.
	ROUGHNESS = mix(mix(0.06, 0.1 + gusts * 0.12, smoothstep(0.05, 4.0, length(fwidth(place)))), 0.8, foam);
	SPECULAR = 0.36;
}
