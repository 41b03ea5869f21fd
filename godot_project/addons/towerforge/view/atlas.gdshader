shader_type canvas_item;
render_mode unshaded, skip_vertex_transform;

uniform float edge;

varying flat vec4 paint;

void vertex() {
	// Snapped to the rasteriser's own grid before the level moves to its place in the atlas,
	// and kept off its neighbours, so that a level's pixels are the same wherever it lies.
	vec2 pixel = VERTEX * vec2(MODEL_MATRIX[0].x, MODEL_MATRIX[1].y);
	VERTEX = clamp(round(pixel * 16.0) / 16.0, 0.0, edge) + MODEL_MATRIX[3].xy;
	paint = COLOR;
}

void fragment() {
	// This spares a software rasteriser the blending of three colours and a texture look-up.
	COLOR = paint;
}
