// Draws a TerrainImpostor on a unit quad, or a triangle around one, that faces the camera. A scatter makes its materials.
shader_type spatial;
render_mode cull_disabled;

#include "props.gdshaderinc"

const vec2 VIEWS = vec2(8.0, 4.0);
const float ELEVATION_STEP = 0.3926991;

uniform sampler2D albedo_texture : source_color, filter_linear_mipmap, repeat_disable;
uniform sampler2D normal_texture : filter_linear_mipmap, repeat_disable;
// The radius, the height of the middle, and half the height.
uniform vec3 frame = vec3(1.0);
// Whether it stands in for foliage.gdshader, and then that one's settings.
uniform bool is_foliage = false;
uniform float color_variation = 0.3;
uniform float translucency = 0.0;

varying flat vec2 fading;
// The column lies between two views, and the row is whole.
varying flat vec2 view;
varying flat vec3 tint;
varying flat mat3 to_view;

void vertex() {
	fading = belvedere_fading(MODEL_MATRIX, CAMERA_POSITION_WORLD);
	vec3 middle = vec3(0.0, frame.y, 0.0);
	bool is_orthogonal = PROJECTION_MATRIX[3][3] == 1.0;
	vec3 toward = is_orthogonal ? INV_VIEW_MATRIX[2].xyz : CAMERA_POSITION_WORLD - (MODEL_MATRIX * vec4(middle, 1.0)).xyz;
	toward = normalize(inverse(mat3(MODEL_MATRIX)) * toward + vec3(0.0, 0.0, 1e-4));
	vec3 right = normalize(vec3(toward.z, 0.0, -toward.x));
	float elevation = asin(clamp(toward.y, 0.0, 1.0));
	// Each prop changes its row at an elevation of its own, so that no ring runs through a forest.
	float row = min(floor(elevation / ELEVATION_STEP + mix(0.25, 0.75, fract(INSTANCE_CUSTOM.a * 31.0))), VIEWS.y - 1.0);
	view = vec2(atan(toward.x, toward.z) / TAU * VIEWS.x + VIEWS.x, row);

	vec2 half_size = vec2(frame.x, frame.z * cos(elevation) + frame.x * sin(elevation));
	vec2 corner = VERTEX.xy * 2.0 * half_size * belvedere_presence(fading);
	// A quad that faces the sun crosses the one that faces the camera. It is moved back, or it would shade half of that.
	VERTEX = middle + right * corner.x + cross(toward, right) * corner.y - toward * (IN_SHADOW_PASS ? frame.x * 0.4 : 0.0);
	NORMAL = toward;
	to_view = mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX);
	tint = is_foliage ? belvedere_variety(INSTANCE_CUSTOM.a, color_variation, OUTPUT_IS_SRGB) * belvedere_exposure(OUTPUT_IS_SRGB) : vec3(1.0);
}

void fragment() {
	vec2 texel = UV * vec2(textureSize(albedo_texture, 0)) / VIEWS;
	float level = min(log2(max(length(dFdx(texel)), length(dFdy(texel)))), 5.0);
	float column = floor(view.x + mix(0.44, 0.56, belvedere_dither(FRAGCOORD.yx + 17.0)));
	vec2 uv = (vec2(mod(column, VIEWS.x), view.y) + UV) / VIEWS;
	vec4 color = textureLod(albedo_texture, uv, level);
	// Its pictures already hold the coverage of thin leaves. It needs the help only once it is a few pixels large.
	float coverage = belvedere_coverage(color.a, texel * 0.25);
	ALPHA = UV != clamp(UV, 0.0, 1.0) || belvedere_is_faded(fading, FRAGCOORD.xy) ? 0.0 : coverage;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
	ALBEDO = color.rgb * tint;
	NORMAL = normalize(to_view * (textureLod(normal_texture, uv, level).xyz * 2.0 - 1.0));
	ROUGHNESS = 0.9;
	SPECULAR = is_foliage ? 0.08 : 0.5;
	BACKLIGHT = vec3(translucency);
}
