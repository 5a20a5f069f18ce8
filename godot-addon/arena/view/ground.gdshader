shader_type spatial;
render_mode unshaded;

#include "visibility.gdshaderinc"

uniform vec3 grass;
uniform float half_size;

varying vec2 world_position;

void vertex() {
	world_position = VERTEX.xz;
}

void fragment() {
	float depth = get_view_depth(world_position);
	float checker = mod(floor(world_position.x * 0.5) + floor(world_position.y * 0.5), 2.0);
	vec3 color = grass * (1.0 + 0.035 * checker);
	color += vec3(0.17, 0.11, 0.02) * smoothstep(0.0, 8.0, depth);
	float edge_distance = max(abs(world_position.x), abs(world_position.y)) - half_size;
	color = mix(color, vec3(0.84, 0.88, 0.52), smoothstep(0.0, 0.08, edge_distance));
	float rim = 1.0 - smoothstep(0.03, 0.12, abs(depth));
	ALBEDO = mix(apply_dimming(color, depth), vec3(1.0, 0.96, 0.72), rim * 0.7);
}
