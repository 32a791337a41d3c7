// What a shader needs to draw Belvedere's water. Put `BELVEDERE_WATER_VERTEX` in `vertex()`, as water.gdshader does,
// and read the varyings below in `fragment()`. No depth or screen texture is needed.

// Metres from the surface down to the ground. It is negative where the mesh runs on under a bank.
varying float belvedere_water_depth;
// Metres a second along the terrain's X and Z.
varying vec2 belvedere_water_flow;
// From 0 on calm water to 1 on a fall.
varying float belvedere_water_foam;
// From 0 to 1 as the ground that is drawn under the sea comes to an end. Be opaque where it is 1.
varying float belvedere_water_bottomless;
// In the terrain's space.
varying vec3 belvedere_water_position;
varying vec3 belvedere_water_normal;

// It is a macro, since only `vertex()` itself may set a varying.
#define BELVEDERE_WATER_VERTEX \
	belvedere_water_depth = UV2.x; \
	belvedere_water_flow = UV; \
	belvedere_water_foam = UV2.y; \
	belvedere_water_bottomless = COLOR.r; \
	belvedere_water_position = VERTEX; \
	belvedere_water_normal = NORMAL;

// Returns a clip-space position that stays inside the camera's far plane, so that the sea reaches the horizon.
vec4 belvedere_before_far_plane(vec4 clip, float far_depth) {
	return vec4(clip.xy, clip.w > 0.0 ? max(clip.z, (far_depth + 0.000002) * clip.w) : clip.z, clip.w);
}

// Reads a tiling texture that drifts with a flow. Two copies take turns, and each starts afresh while it is faded out
// (Vlachos 2010). `cycles` is the time in turns, and `drift` how far the water moves in one, in tiles.
vec3 belvedere_flowing(sampler2D pattern, vec2 place, vec2 drift, float cycles) {
	vec2 phases = fract(vec2(cycles, cycles + 0.5));
	vec2 along_x = dFdx(place);
	vec2 along_y = dFdy(place);
	vec3 first = textureGrad(pattern, place - drift * (phases.x - 0.5), along_x, along_y).rgb - 0.5;
	vec3 second = textureGrad(pattern, place - drift * (phases.y - 0.5) + vec2(0.37, 0.61), along_x, along_y).rgb - 0.5;
	float share = abs(1.0 - 2.0 * phases.x);
	// A mix of two patterns is flatter than either, which would show as a pulse.
	return mix(first, second, share) / length(vec2(share, 1.0 - share)) + 0.5;
}
