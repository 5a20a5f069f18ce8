// Lit for each vertex, since a real light costs too much on software rendering.
shader_type spatial;
render_mode unshaded;

#include "visibility.gdshaderinc"

const vec3 SUN = vec3(-0.48, 0.76, 0.44);

varying vec3 lit_color;

void vertex() {
	vec3 world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	float sun = dot(normalize(mat3(MODEL_MATRIX) * NORMAL), SUN) * 0.5 + 0.5;
	vec3 light = mix(vec3(0.42, 0.46, 0.62), vec3(1.12, 1.07, 0.98), sun);
	lit_color = apply_dimming(COLOR.rgb * light, get_view_depth(world_position.xz));
	// Less than full alpha marks a flame.
	if (COLOR.a < 0.9) {
		float phase = TIME * 9.0 + world_position.x * 2.0 + world_position.z * 3.0;
		VERTEX += vec3(sin(phase) * 0.07, sin(phase * 1.3) * 0.13, 0.0) * VERTEX.y;
		lit_color = mix(lit_color, COLOR.rgb, 0.7);
	}
}

void fragment() {
	ALBEDO = lit_color;
}
