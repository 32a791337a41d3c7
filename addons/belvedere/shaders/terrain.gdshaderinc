// Include this in a spatial shader to hide changes of detail and to light the ground from every sample.
// terrain.gdshader shows its use.
//
// The terrain sets every uniform that starts with `belvedere_`. On any other mesh, the vertex data is used.

group_uniforms Belvedere;
// Each viewer's local X, its height above the ground, and its local Z.
uniform vec3 belvedere_viewers[4];
// A chunk splits when a viewer is within this many of its sides. 0 turns morphing off.
uniform float belvedere_reach = 0.0;
// The terrain's min_height and max_height.
uniform vec2 belvedere_height_range = vec2(0.0, 64.0);
// A picture is cut into square pages. `place` scales and shifts local metres into texels. `pages` is its size in
// texels, a page's side, and the pages in a row.
uniform sampler2DArray belvedere_normals : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_normals_place;
uniform vec4 belvedere_normals_pages = vec4(0.0);
uniform sampler2DArray belvedere_biomes : filter_linear_mipmap, repeat_disable;
uniform vec4 belvedere_biomes_place;
uniform vec4 belvedere_biomes_pages = vec4(0.0);
group_uniforms;

// Slides a vertex onto the surface of the next coarser level as the viewer recedes, so that nothing moves when
// the chunk is replaced.
vec3 belvedere_morph(vec3 vertex, vec3 morph) {
	if (belvedere_reach <= 0.0 || morph.z <= 0.0) {
		return vertex;
	}
	float nearest = 1e20;
	for (int i = 0; i < 4; i++) {
		vec2 apart = abs(vertex.xz - belvedere_viewers[i].xz);
		nearest = min(nearest, max(max(apart.x, apart.y), belvedere_viewers[i].y));
	}
	// The chunk is replaced at 2. The margins cover a viewer that has moved since the chunks were chosen.
	float sides = nearest / (belvedere_reach * morph.z);
	vec2 shares = smoothstep(vec2(1.15), vec2(1.9), vec2(sides, sides * 0.5));
	return vertex + vec3(0.0, dot(shares, morph.xy), 0.0);
}

// 0 on the heightfield. It reaches -1 on what has been built out over that, 1 in a cave's mouth, and 2 deep inside.
float belvedere_depth(vec3 morph) {
	return morph.z < 0.0 ? -2.0 - morph.z : 0.0;
}

// The share of the sky's light that reaches a depth, for AO.
float belvedere_daylight(float depth) {
	return mix(1.0, 0.45, clamp(depth - 1.0, 0.0, 1.0));
}

// Each plane of a picture has pages of its own, after those of the last.
float belvedere_page(vec4 pages, int plane, vec2 page) {
	return (float(plane) * ceil(pages.y / pages.z) + page.y) * pages.w + page.x;
}

vec4 belvedere_texel(sampler2DArray picture, vec4 pages, int plane, ivec2 texel, int level) {
	int side = int(pages.z) >> level;
	texel = clamp(texel, ivec2(0), (ivec2(pages.xy) - 1) >> level);
	ivec2 page = texel / side;
	return texelFetch(picture, ivec3(texel - page * side, int(belvedere_page(pages, plane, vec2(page)))), level);
}

// Filters by hand, so that it can reach across the border of a page.
vec4 belvedere_bilinear(sampler2DArray picture, vec4 pages, int plane, vec2 texel, int level) {
	vec2 at = (texel + 0.5) / exp2(float(level)) - 0.5;
	ivec2 corner = ivec2(floor(at));
	vec2 across = at - floor(at);
	vec4 near = mix(belvedere_texel(picture, pages, plane, corner, level),
			belvedere_texel(picture, pages, plane, corner + ivec2(1, 0), level), across.x);
	vec4 far = mix(belvedere_texel(picture, pages, plane, corner + ivec2(0, 1), level),
			belvedere_texel(picture, pages, plane, corner + ivec2(1, 1), level), across.x);
	return mix(near, far, across.y);
}

// Where a place lies in a picture, for reading any of its planes.
struct BelvederePlace {
	vec2 texel;
	float level;
	// Within its page, and that page's index in the first plane.
	vec3 uvw;
	// Whether filtering there reaches into another page.
	bool is_on_border;
};

BelvederePlace belvedere_place(vec4 place, vec4 pages, vec2 local) {
	vec2 texel = local * place.xy + place.zw;
	vec2 spans = vec2(length(dFdx(texel)), length(dFdy(texel)));
	float level = clamp(log2(max(min(spans.x, spans.y), max(spans.x, spans.y) * 0.4)), 0.0, 5.0);
	texel = clamp(texel, vec2(0.0), pages.xy - 1.0);
	vec2 page = floor((texel + 0.5) / pages.z);
	vec2 within = texel + 0.5 - page * pages.z;
	vec2 room = min(within, pages.z - within);
	return BelvederePlace(texel, level, vec3(within / pages.z, belvedere_page(pages, 0, page)), min(room.x, room.y) < exp2(ceil(level)) * 0.5);
}

vec4 belvedere_read_at(sampler2DArray picture, vec4 pages, int plane, BelvederePlace place) {
	if (!place.is_on_border) {
		return textureLod(picture, place.uvw + vec3(0.0, 0.0, belvedere_page(pages, plane, vec2(0.0))), place.level);
	}
	return mix(belvedere_bilinear(picture, pages, plane, place.texel, int(place.level)),
			belvedere_bilinear(picture, pages, plane, place.texel, int(place.level) + 1), fract(place.level));
}

vec4 belvedere_read(sampler2DArray picture, vec4 place, vec4 pages, int plane, vec2 local) {
	return belvedere_read_at(picture, pages, plane, belvedere_place(place, pages, local));
}

// How far a place lies out on the horizon, as a share of the terrain's size. It is 0 on the terrain.
float belvedere_beyond(vec2 local) {
	vec2 size = belvedere_normals_pages.xy - 1.0;
	vec2 outside = abs(local * belvedere_normals_place.xy + belvedere_normals_place.zw - size * 0.5) - size * 0.5 - 1.0;
	return belvedere_normals_pages.z == 0.0 ? 0.0 : max(max(outside.x, outside.y), 0.0) / max(size.x, size.y);
}

float belvedere_hash(vec2 cell) {
	uvec2 bits = uvec2(ivec2(cell)) * uvec2(501125321u, 1136930381u);
	uint mixed = (bits.x ^ bits.y) * 668265261u;
	return float((mixed ^ (mixed >> 15u)) & 65535u) / 65535.0 - 0.5;
}

// Smooth, from -0.5 to 0.5.
float belvedere_noise(vec2 at) {
	vec2 cell = floor(at);
	vec2 across = smoothstep(0.0, 1.0, at - cell);
	return mix(mix(belvedere_hash(cell), belvedere_hash(cell + vec2(1.0, 0.0)), across.x),
			mix(belvedere_hash(cell + vec2(0.0, 1.0)), belvedere_hash(cell + 1.0), across.x), across.y);
}

// A place on the terrain, or for one on the horizon the place on the edge whose biome it has. Borders wander outward.
vec2 belvedere_on_edge(vec2 local) {
	float beyond = belvedere_beyond(local);
	if (beyond <= 0.0) {
		return local;
	}
	vec2 half_size = belvedere_normals_place.zw / belvedere_normals_place.xy;
	vec2 at = local / max(half_size.x, half_size.y) * 6.0;
	float wander = (belvedere_noise(at) + belvedere_noise(at * 3.0) * 0.2) * min(beyond * 0.6, 0.08);
	vec2 way = (local + vec2(-local.y, local.x) * wander) / half_size;
	return way / max(abs(way.x), abs(way.y)) * half_size;
}

// The normal in local space, from every sample at any distance.
vec3 belvedere_normal(vec2 local, vec3 vertex_normal, float depth) {
	if (belvedere_normals_pages.z == 0.0) {
		return normalize(vertex_normal);
	}
	vec4 stored = belvedere_read(belvedere_normals, belvedere_normals_place, belvedere_normals_pages, 0, local);
	vec2 level = (stored.xy * 255.0 - 127.0) / 127.0;
	vec3 normal = vec3(level.x, sqrt(max(1.0 - dot(level, level), 0.0)), level.y);
	// Where the mesh agrees to within the texture's 8 bits, its finer value is used, which avoids bands.
	vertex_normal = normalize(vertex_normal);
	float share = smoothstep(0.006, 0.02, distance(normal, vertex_normal)) * max(1.0 - abs(depth) * 4.0, 0.0);
	return normalize(mix(vertex_normal, normal, belvedere_beyond(local) > 0.0 ? 0.0 : share));
}

// An sRGB colour as ALBEDO takes it in this renderer.
vec3 belvedere_albedo(vec3 color, bool output_is_srgb) {
	return output_is_srgb ? color : mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

// The blended biome colour, ready for ALBEDO, from every pixel of the biome map.
vec3 belvedere_biome_color(vec2 local, vec3 vertex_color, bool output_is_srgb) {
	vec3 color = vertex_color;
	if (belvedere_biomes_pages.z > 0.0) {
		color = belvedere_read(belvedere_biomes, belvedere_biomes_place, belvedere_biomes_pages, 0, belvedere_on_edge(local)).rgb;
	}
	return belvedere_albedo(color, output_is_srgb);
}

// Noise that fades out before it would shimmer.
float belvedere_mottle(vec2 at) {
	return belvedere_noise(at) * (1.0 - smoothstep(0.3, 1.0, length(fwidth(at))));
}
