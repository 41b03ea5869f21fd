shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;

uniform vec3 high : source_color;
uniform vec3 low : source_color;
uniform vec3 cloud : source_color;

varying vec2 place;

void vertex() {
	// Fills the screen, just in front of the far plane.
	POSITION = vec4(VERTEX.xy * 2.0, CLIP_SPACE_FAR + 0.0001, 1.0);
	place = vec2(UV.x, 0.5 - 0.5 * VERTEX.y * 2.0 * sign(PROJECTION_MATRIX[1][1]));
}

// How far below the top of a bank of round clouds a point lies.
float bank(vec2 at, float level, float puffs) {
	float x = at.x * puffs + level * 37.0;
	float billow = abs(sin(x)) * 0.035 + abs(sin(x * 2.3 + 1.0)) * 0.016;
	return at.y - level + billow + at.x * at.x * 0.3;
}

void fragment() {
	vec2 at = vec2((place.x - 0.5) * VIEWPORT_SIZE.x / VIEWPORT_SIZE.y * 0.75, place.y);
	vec3 colour = mix(high, low, smoothstep(-0.15, 0.95, at.y));
	float soft = 1.5 / VIEWPORT_SIZE.y;
	colour = mix(colour, cloud, 0.2 * smoothstep(0.0, soft, bank(at, 0.7, 23.0)));
	colour = mix(colour, cloud, 0.3 * smoothstep(0.0, soft, bank(at, 0.85, 17.0)));
	colour = mix(colour, cloud, 0.5 * smoothstep(0.0, soft, bank(at, 1.0, 13.0)));
	ALBEDO = colour;
}
