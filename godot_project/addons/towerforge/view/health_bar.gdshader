shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, shadows_disabled;

// The node's scale carries each bar's state, so that one material serves them all:
// x is 1 plus the share of health left, and y is 2 while the enemy is slowed.
varying vec2 state;

void vertex() {
	state = vec2(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz)) - 1.0;
	MODELVIEW_MATRIX = mat4(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), MODELVIEW_MATRIX[3]);
}

void fragment() {
	vec2 inside = (UV - vec2(0.035, 0.2)) / vec2(0.93, 0.6);
	vec3 health = mix(vec3(1.0, 0.2, 0.15), vec3(0.4, 0.95, 0.25), smoothstep(0.15, 0.75, state.x));
	bool filled = inside.x > 0.0 && inside.x < state.x && inside.y > 0.0 && inside.y < 1.0;
	ALBEDO = filled ? mix(health, vec3(0.45, 0.9, 1.0), state.y) : vec3(0.09, 0.08, 0.14);
	ALPHA = 1.0;
}
