// A daytime sky with one layer of fair-weather cloud, lit by the scene's first sun.
shader_type sky;

uniform vec3 top_color : source_color = vec3(0.2, 0.4, 0.76);
uniform vec3 horizon_color : source_color = vec3(0.7, 0.79, 0.89);
uniform vec3 cloud_color : source_color = vec3(1.0, 0.99, 0.97);
uniform vec3 cloud_shade_color : source_color = vec3(0.68, 0.73, 0.82);
// The share of the sky that has cloud.
uniform float cloud_cover : hint_range(0.0, 1.0) = 0.42;
uniform float cloud_size : hint_range(0.1, 10.0) = 1.0;
uniform vec2 cloud_offset;

const int OCTAVES = 6;
const float SUN_COSINE = 0.9998;

float lattice_value(ivec2 corner) {
	uint bits = uint(corner.x) * 374761393u + uint(corner.y) * 668265263u;
	bits = (bits ^ (bits >> 13u)) * 1274126177u;
	return float((bits ^ (bits >> 16u)) & 65535u) / 65535.0;
}

// Fractal value noise, from 0 to 1.
float thickness(vec2 place, int octaves) {
	float sum = 0.5;
	float weight = 0.55;
	for (int octave = 0; octave < octaves; octave++) {
		ivec2 corner = ivec2(floor(place));
		vec2 share = smoothstep(0.0, 1.0, fract(place));
		float near = mix(lattice_value(corner), lattice_value(corner + ivec2(1, 0)), share.x);
		float far = mix(lattice_value(corner + ivec2(0, 1)), lattice_value(corner + ivec2(1, 1)), share.x);
		sum += (mix(near, far, share.y) - 0.5) * weight;
		weight *= 0.52;
		// Turning each octave hides the lattice.
		place = mat2(vec2(1.6, 1.2), vec2(-1.2, 1.6)) * place + 7.3;
	}
	return sum;
}

void sky() {
	float up = max(EYEDIR.y, 0.0);
	COLOR = mix(top_color, horizon_color, pow(1.0 - up, 5.0));
	if (LIGHT0_ENABLED) {
		COLOR += LIGHT0_COLOR * smoothstep(SUN_COSINE, 1.0, dot(EYEDIR, LIGHT0_DIRECTION)) * 4.0;
	}
	// The layer curves down to the horizon, so that far clouds are not squeezed to lines.
	vec2 place = EYEDIR.xz / (up + 0.22) * 2.4 / cloud_size + cloud_offset;
	float threshold = 0.85 - 0.7 * cloud_cover;
	float cloud = thickness(place, OCTAVES);
	// A cloud is shaded where it is thicker toward the sun and toward the zenith.
	vec2 toward_light = LIGHT0_DIRECTION.xz * 0.1 - EYEDIR.xz * 0.16;
	float shade = smoothstep(threshold - 0.02, threshold + 0.22, thickness(place + toward_light, 3));
	float opacity = smoothstep(threshold, threshold + 0.11, cloud) * smoothstep(0.0, 0.14, up);
	COLOR = mix(COLOR, mix(cloud_color, cloud_shade_color, shade), opacity);
}
