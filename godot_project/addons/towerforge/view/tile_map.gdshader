shader_type canvas_item;
render_mode unshaded, blend_disabled;

// As in sprite_sheet.gd and tile_maps.gd.
const int SIDE = 32;
const int COLUMNS = 64;
const int ROW = 256;

uniform float edge;
uniform sampler2D sheet : filter_nearest;
// For each level, the sprite on each corner of its grid, and then that on each cell.
uniform sampler2D tiles : filter_nearest;

// Where the level begins among the tiles, and its width and height.
varying flat vec3 level;

void vertex() {
	level = vec3(UV.x, floor(UV.y / 256.0), mod(UV.y, 256.0));
}

vec4 sprite(int tile, ivec2 texel) {
	int number = int(texelFetch(tiles, ivec2(tile & (ROW - 1), tile >> 8), 0).r);
	ivec2 corner = ivec2(number & (COLUMNS - 1), number >> 6) * SIDE;
	return texelFetch(sheet, corner + (texel & ivec2(SIDE - 1)), 0);
}

vec3 colour_at(vec2 pixel, vec3 of) {
	ivec3 at = ivec3(of);
	ivec2 texel = ivec2(pixel * of.yz * (float(SIDE) / edge));
	ivec2 shifted = texel + ivec2(SIDE / 2);
	vec4 terrain = sprite(at.x + (shifted.y >> 5) * (at.y + 1) + (shifted.x >> 5), shifted);
	vec4 cover = sprite(at.x + (at.y + 1) * (at.z + 1) + (texel.y >> 5) * at.y + (texel.x >> 5), texel);
	// The sheet's colours are premultiplied.
	return terrain.rgb * (1.0 - cover.a) + cover.rgb;
}

void fragment() {
	vec2 middle = mod(floor(FRAGCOORD.xy) + 0.5, edge);
	vec3 sum = colour_at(middle - 0.25, level) + colour_at(middle + vec2(0.25, -0.25), level);
	sum += colour_at(middle + vec2(-0.25, 0.25), level) + colour_at(middle + 0.25, level);
	COLOR = vec4(sum / 4.0, 1.0);
}
