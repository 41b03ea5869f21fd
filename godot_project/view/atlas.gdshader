shader_type canvas_item;
render_mode unshaded;

uniform float edge;

void vertex() {
	// Snapped to the rasteriser's own grid before the level moves to its place in the atlas,
	// and kept off its neighbours, so that a level's pixels are the same wherever it lies.
	VERTEX = clamp(round(VERTEX * 16.0) / 16.0, 0.0, edge);
}
