// Include this in a prop's spatial shader to have it fade between levels of detail and at the edge of its view distance.
// foliage.gdshader shows its use.
//
// A scatter gives each instance INSTANCE_CUSTOM: the ground's sRGB colour, and a random value from 0 to 1.

group_uniforms Belvedere;
// The distances over which this level fades in, and then out. The scatter sets it on a private copy of the material.
uniform vec4 belvedere_fade = vec4(-2.0, -1.0, 1e9, 2e9);
group_uniforms;

// How far an instance has faded in, and how far out, each from 0 to 1. Call it in vertex().
vec2 belvedere_fading(mat4 model, vec3 camera) {
	vec2 along = (distance(model[3].xyz, camera) - belvedere_fade.xz) / (belvedere_fade.yw - belvedere_fade.xz);
	return clamp(along, vec2(0.0), vec2(1.0));
}

// 0 when none of an instance shows. Multiply VERTEX by it, so that the instance costs no pixels.
float belvedere_presence(vec2 fading) {
	return float(fading.x > fading.y);
}

// Interleaved gradient noise (Jimenez 2014), from 0 to 1.
float belvedere_dither(vec2 pixel) {
	return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

// Whether to discard a pixel. One level gives up just the pixels that the next takes.
bool belvedere_is_faded(vec2 fading, vec2 pixel) {
	float noise = belvedere_dither(pixel);
	return noise >= fading.x || noise < fading.y;
}

// Mipmaps average thin leaves away. This raises a texel's alpha to make up for that.
float belvedere_coverage(float alpha, vec2 texel) {
	vec2 along_x = dFdx(texel);
	vec2 along_y = dFdy(texel);
	float level = 0.5 * log2(max(max(dot(along_x, along_x), dot(along_y, along_y)), 1.0));
	return alpha * (1.0 + min(level, 6.0) * 0.18);
}

// What an instance's random value does to its colour, from darker and bluer to lighter and yellower.
vec3 belvedere_variety(float random, float amount, bool output_is_srgb) {
	vec3 factor = 1.0 + ((random - 0.5) * vec3(1.3, 1.1, 0.6) + (fract(random * 17.0) - 0.5) * vec3(0.7, 0.1, -0.2)) * amount;
	return output_is_srgb ? pow(max(factor, 0.0), vec3(0.4545)) : factor;
}

// An sRGB colour as ALBEDO takes it in this renderer.
vec3 belvedere_prop_albedo(vec3 color, bool output_is_srgb) {
	return output_is_srgb ? color : mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

// Compatibility adds a light that casts shadows in sRGB, which would bleach the colours. The ground is dimmed alike.
float belvedere_exposure(bool output_is_srgb) {
	return output_is_srgb ? 0.72 : 1.0;
}
