// Draws the editor's lines a few pixels wide, over everything. CUSTOM0 is the way along a line, and the side of it.
shader_type spatial;
render_mode unshaded, depth_test_disabled, cull_disabled, fog_disabled, shadows_disabled;

uniform float pixels = 3.0;

void vertex() {
	vec4 here = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
	vec4 along = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(CUSTOM0.xyz, 0.0);
	vec2 on_screen = (along.xy * here.w - here.xy * along.w) * VIEWPORT_SIZE;
	vec2 across = vec2(-on_screen.y, on_screen.x) / max(length(on_screen), 1e-9);
	// A faint line is a thin one too.
	float width = pixels * mix(0.3, 1.0, COLOR.a);
	POSITION = here + vec4(across * CUSTOM0.w * width / VIEWPORT_SIZE * here.w, 0.0, 0.0);
}

void fragment() {
	ALBEDO = OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2));
	ALPHA = COLOR.a;
}
