// Ground x, ground z and view radius of each forager.
uniform vec3 viewers[16];
uniform int viewer_count = 0;

// Metres inside the nearest circle of view; negative outside all of them.
float get_view_depth(vec2 world_position) {
	float depth = -1000.0;
	for (int index = 0; index < viewer_count; index++) {
		depth = max(depth, viewers[index].z - distance(world_position, viewers[index].xy));
	}
	return depth;
}

vec3 apply_dimming(vec3 color, float depth) {
	vec3 dimmed = color * vec3(0.47, 0.47, 0.54) + vec3(0.01, 0.03, 0.08);
	return mix(dimmed, color, smoothstep(-0.35, 0.1, depth));
}
