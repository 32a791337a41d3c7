// For trees, bushes, grass and rocks. It sways in the wind, varies from one instance to the next, and can take the
// ground's colour and normal. The mesh's vertex colours, in sRGB, multiply it.
shader_type spatial;
render_mode cull_disabled;

#include "props.gdshaderinc"

uniform vec3 albedo_color : source_color = vec3(1.0);
// Where its alpha is under a half, nothing is drawn.
uniform sampler2D albedo_texture : source_color, hint_default_white, filter_linear_mipmap;
uniform sampler2D normal_texture : hint_normal, filter_linear_mipmap;
uniform float normal_depth : hint_range(0.0, 2.0) = 0.0;
uniform float roughness : hint_range(0.0, 1.0) = 0.9;
// The share of the light that comes through from behind.
uniform float translucency : hint_range(0.0, 1.0) = 0.0;
// How much the colour differs from one instance to the next.
uniform float color_variation : hint_range(0.0, 1.0) = 0.3;

group_uniforms Wind;
// In world X and Z. Its length is the wind's strength.
uniform vec2 wind = vec2(0.9, 0.4);
// How many metres it bends at `plant_height`. Give a tree's bark and its leaves the same.
uniform float sway : hint_range(0.0, 2.0) = 0.0;
uniform float plant_height = 1.0;
// How many metres leaves tremble, where the vertex colour's alpha is 1.
uniform float flutter : hint_range(0.0, 0.3) = 0.0;

group_uniforms Ground;
// How far it takes the ground's colour, at its foot and at `plant_height`.
uniform vec2 ground_color = vec2(0.0);
// The texture's own mean colour, which is what the ground's colour stands in for.
uniform vec3 mean_color : source_color = vec3(0.5);
// How far it is lit as the ground is. That needs the scatter's `normal_alignment` at 1.
uniform float ground_normal : hint_range(0.0, 1.0) = 0.0;
// Whether it sinks as it fades out, as suits grass.
uniform bool shrinks = false;
group_uniforms;

varying flat vec2 fading;
varying vec3 tint;
// Where its shadow is looked up, from where it is, in view space.
varying vec3 dapple;

// Gusts travel downwind, and each plant rocks in its own time within them.
vec3 bend(vec3 foot, float random, float time) {
	float gust = sin(time * 0.9 - dot(foot.xz, wind) * 0.07 + sin(foot.x * 0.013 + foot.z * 0.021) * 2.0);
	float rocking = sin(time * (1.2 + 2.0 / (1.0 + plant_height)) + random * TAU);
	return vec3(wind.x, 0.0, wind.y) * (0.35 + 0.4 * gust + 0.25 * rocking);
}

void vertex() {
	fading = belvedere_fading(MODEL_MATRIX, CAMERA_POSITION_WORLD);
	float up = clamp(VERTEX.y / plant_height, 0.0, 1.0);
	// Outside a scatter there is no ground colour, and the random value is 0.
	bool is_scattered = INSTANCE_CUSTOM.rgb != vec3(0.0);
	float random = is_scattered ? INSTANCE_CUSTOM.a : 0.5;

	// A crown's shadow may come from a flat card or a coarse level. This breaks up the line that that would draw across it.
	dapple = sin(VERTEX.zxy * vec3(4.1, 5.3, 3.7) + VERTEX.yzx * 2.9) * plant_height * 0.07 * step(0.001, translucency);
	vec3 push = bend(MODEL_MATRIX[3].xyz, random, TIME) * sway * up * up;
	VERTEX += push * mat3(MODEL_MATRIX) / length(MODEL_MATRIX[0].xyz);
	VERTEX += sin(VERTEX.yzx * 2.7 + TIME * vec3(3.1, 3.9, 4.3) + random * TAU) * flutter * COLOR.a * length(wind);
	VERTEX.y *= shrinks ? 1.0 - fading.y : 1.0;
	VERTEX *= belvedere_presence(fading);
	NORMAL = normalize(mix(NORMAL, vec3(0.0, 1.0, 0.0), ground_normal));

	vec3 of_ground = belvedere_prop_albedo(INSTANCE_CUSTOM.rgb, OUTPUT_IS_SRGB) / max(mean_color, vec3(0.01));
	tint = mix(albedo_color, of_ground, is_scattered ? mix(ground_color.x, ground_color.y, up) : 0.0);
	tint *= belvedere_prop_albedo(COLOR.rgb, OUTPUT_IS_SRGB) * belvedere_variety(random, color_variation, OUTPUT_IS_SRGB);
}

void fragment() {
	vec4 color = texture(albedo_texture, UV);
	float coverage = belvedere_coverage(color.a, UV * vec2(textureSize(albedo_texture, 0)));
	ALPHA = belvedere_is_faded(shrinks ? vec2(fading.x, fading.y * fading.y) : fading, FRAGCOORD.xy) ? 0.0 : coverage;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
	ALBEDO = color.rgb * tint * belvedere_exposure(OUTPUT_IS_SRGB);
	// A crown's normals point out of it on both sides of a leaf, so the engine's flip is undone.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	if (normal_depth > 0.0) {
		vec2 tilt = (texture(normal_texture, UV).xy * 2.0 - 1.0) * normal_depth;
		NORMAL = normalize(NORMAL + TANGENT * tilt.x + BINORMAL * tilt.y);
	}
	LIGHT_VERTEX = VERTEX + dapple;
	ROUGHNESS = roughness;
	SPECULAR = 0.08;
	BACKLIGHT = vec3(translucency);
}
