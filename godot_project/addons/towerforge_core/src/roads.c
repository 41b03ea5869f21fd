#include "roads.h"

#include <math.h>
#include <stddef.h>

#define LEAST_BRANCH 4
/* A later road is no short cut: it has at least this share of the first one's steps, and this share of its own. */
#define LEAST_DETOUR 0.6
#define LEAST_OWN 0.2
/* As in the addon's layout_check.gd. */
#define MOST_ON_BORDER 0.15
#define MOST_UNCOVERED 0.15

/* Only a straight piece that is away from a road's ends can be crossed, joined or forked from. */
enum { UNPAVED, NORTH_SOUTH, EAST_WEST, SEALED };
/* How far a road's cover reaches ahead, for each step to the side. */
static const int REACHES[2 * MARGIN + 1] = { 0, 2, 2, 3, 2, 2, 0 };

static inline int offset_of(const Plot *plot, int heading) {
	return (int[]){ -plot->stride, 1, plot->stride, -1 }[heading & 3];
}

static inline int tile_count(const Plot *plot) {
	return plot->stride * (plot->height + 2 * MARGIN);
}

static inline int tile_of_cell(const Plot *plot, int cell) {
	return (cell / plot->width + MARGIN) * plot->stride + cell % plot->width + MARGIN;
}

void roads_begin(Roads *roads, const Plot *plot) {
	memset(roads, 0, offsetof(Roads, own));
	memset(roads->tiles, 0, (size_t)tile_count(plot) * sizeof(Tile));
	roads->plot = plot;
	roads->cursor = NONE;
	for (int cell = 0; cell < plot->width * plot->height; cell++) {
		Tile *tile = &roads->tiles[tile_of_cell(plot, cell)];
		tile->is_inside = true;
		tile->is_border = cell % plot->width % (plot->width - 1) == 0 || cell / plot->width % (plot->height - 1) == 0;
	}
}

void roads_copy(Roads *roads, const Roads *other) {
	memcpy(roads, other, offsetof(Roads, own) + (size_t)(other->steps - other->inherited) * sizeof *other->own);
	memcpy(roads->tiles, other->tiles, (size_t)tile_count(other->plot) * sizeof(Tile));
}

static inline bool is_open(const Tile *tile) {
	return tile->is_inside && !tile->paving;
}

static inline bool lies_across(const Tile *tile, int heading) {
	return tile->paving == (heading & 1 ? NORTH_SOUTH : EAST_WEST);
}

static int tolerance_of(const Plot *plot) {
	return (int)most_of(plot->length / 10, 2);
}

static bool is_long_enough(const Roads *roads, int more, int ahead) {
	int own = roads->steps - roads->inherited + more;
	return own >= LEAST_BRANCH &&
		   (roads->plot->is_free || (own >= LEAST_OWN * roads->first_length &&
									 roads->steps + more + ahead >= LEAST_DETOUR * roads->first_length));
}

static bool may_join(const Roads *roads, const Tile *tile, int cells) {
	bool leads_on = roads->fork == NONE || tile->ahead < roads->tiles[roads->fork].ahead;
	return tile->ahead > 0 && leads_on && is_long_enough(roads, cells, tile->ahead);
}

static int gain_at(const Roads *roads, int at, int heading) {
	int gain = 0, ahead = offset_of(roads->plot, heading), aside = offset_of(roads->plot, heading + 1);
	for (int side = -MARGIN; side <= MARGIN; side++) {
		const Tile *tile = &roads->tiles[at + side * aside + REACHES[side + MARGIN] * ahead];
		gain += tile->is_inside && !tile->is_covered;
	}
	return gain;
}

static int add_runs(const Roads *roads, int heading, Option *options) {
	const Plot *plot = roads->plot;
	int count = 0, step = offset_of(plot, heading);
	Option run = { .end = roads->cursor };
	for (int cells = 1; cells <= LONGEST_RUN; cells++) {
		const Tile *from = &roads->tiles[run.end], *tile = from + step;
		run.end += step;
		run.move = RUN + heading * LONGEST_RUN + cells - 1;
		if (!tile->is_inside || (from->is_border && tile->is_border && !plot->may_hug_border)) {
			break;
		}
		if (tile->paving) {
			if (cells == 1 || !lies_across(tile, heading)) {
				break;
			}
			if (may_join(roads, tile, cells)) {
				options[count] = run;
				options[count++].joins = true;
			}
			run.crossings++;
			continue;
		}
		bool meets_a_road = tile[step].paving;
		if (tile->near != (from->paving > 0) + meets_a_road) {
			break;
		}
		run.gain += gain_at(roads, run.end, heading);
		if (!meets_a_road) {
			options[count++] = run;
		}
	}
	return count;
}

static bool has_a_way_out(const Roads *roads, int at) {
	const Tile *from = &roads->tiles[at];
	for (int heading = 0; heading < 4; heading++) {
		const Tile *tile = from + offset_of(roads->plot, heading);
		if (is_open(tile) && tile->near == (from->paving > 0) && (roads->plot->may_hug_border || !tile->is_border)) {
			return true;
		}
	}
	return false;
}

static int add_starts(const Roads *roads, Option *options) {
	int count = 0;
	for (int at = 0; at < tile_count(roads->plot); at++) {
		const Tile *tile = &roads->tiles[at];
		bool forks = tile->paving && tile->paving != SEALED;
		if ((forks || (tile->is_border && !tile->paving && !tile->near)) && has_a_way_out(roads, at)) {
			options[count++] = (Option){ .move = START + cell_of_tile(roads->plot, at), .end = at, .forks = forks };
		}
	}
	return count;
}

static bool may_end(const Roads *roads) {
	if (roads->finished) {
		return is_long_enough(roads, 0, 0);
	}
	const Plot *plot = roads->plot;
	return roads->steps >= LEAST_ROAD && (plot->is_free || abs(roads->steps - plot->length) <= tolerance_of(plot));
}

int roads_options(const Roads *roads, Option *options) {
	if (roads_are_finished(roads)) {
		return 0;
	}
	if (roads->cursor == NONE) {
		return add_starts(roads, options);
	}
	int count = 0;
	for (int heading = 0; heading < 4; heading++) {
		if (heading != roads->last_heading || roads->last_run == LONGEST_RUN) {
			count += add_runs(roads, heading, options + count);
		}
	}
	if (may_end(roads) || (count == 0 && roads->plot->is_free)) {
		options[count++] = (Option){ .move = DONE, .end = roads->cursor };
	}
	return count;
}

static void pave(Roads *roads, int at, int paving) {
	const Plot *plot = roads->plot;
	Tile *tile = &roads->tiles[at];
	roads->own[roads->steps++ - roads->inherited] = (int16_t)at;
	if (tile->paving) {
		tile->paving = SEALED;
		return;
	}
	tile->paving = (uint8_t)paving;
	roads->paved++;
	roads->on_border += tile->is_border;
	for (int heading = 0; heading < 4; heading++) {
		tile[offset_of(plot, heading)].near++;
	}
	for (int row = -MARGIN; row <= MARGIN; row++) {
		Tile *middle = tile + row * plot->stride;
		for (Tile *near = middle - REACHES[row + MARGIN]; near <= middle + REACHES[row + MARGIN]; near++) {
			roads->covered += near->is_inside & !near->is_covered;
			near->is_covered = true;
		}
	}
}

static void finish(Roads *roads, int ahead) {
	int own = roads->steps - roads->inherited;
	for (int index = 0; index < own; index++) {
		Tile *tile = &roads->tiles[roads->own[index]];
		tile->paving = index >= own - 2 ? SEALED : tile->paving;
		if (!tile->behind) {
			tile->behind = (int16_t)(roads->inherited + index + 1);
			tile->ahead = (int16_t)(own - 1 - index + ahead);
		}
	}
	roads->first_length = roads->finished++ ? roads->first_length : roads->steps;
	roads->cursor = NONE;
	roads->steps = roads->inherited = 0;
}

void roads_move(Roads *roads, int move) {
	if (move == DONE) {
		finish(roads, 0);
	} else if (move >= START) {
		Tile *tile = &roads->tiles[roads->cursor = tile_of_cell(roads->plot, move - START)];
		roads->fork = tile->paving ? roads->cursor : NONE;
		roads->steps = roads->inherited = tile->paving ? tile->behind - 1 : 0;
		roads->last_heading = NONE;
		pave(roads, roads->cursor, SEALED);
	} else {
		roads->last_heading = (move - RUN) / LONGEST_RUN;
		roads->last_run = run_cells(move);
		bool joins = false;
		for (int cells = 1; cells <= roads->last_run; cells++) {
			roads->cursor += offset_of(roads->plot, roads->last_heading);
			joins = roads->tiles[roads->cursor].paving;
			bool is_sealed = cells == roads->last_run || roads->steps - roads->inherited < 2;
			pave(roads, roads->cursor, is_sealed ? SEALED : NORTH_SOUTH + (roads->last_heading & 1));
		}
		if (joins) {
			finish(roads, roads->tiles[roads->cursor].ahead);
		}
	}
}

int roads_room(const Roads *roads, int run, int most) {
	Roads *trial = present(malloc(sizeof(Roads)));
	roads_copy(trial, roads);
	roads_move(trial, run);
	int queue[MOST_TILES], count = 0;
	for (int heading = 0; trial->cursor != NONE && heading < 4; heading++) {
		int at = trial->cursor + offset_of(roads->plot, heading);
		if (heading != trial->last_heading && is_open(&trial->tiles[at]) && trial->tiles[at].near == 1) {
			queue[count++] = at;
		}
	}
	for (int next = 0; next < count && count < most; next++) {
		for (int heading = 0; heading < 4; heading++) {
			int at = queue[next] + offset_of(roads->plot, heading);
			if (is_open(&trial->tiles[at]) && !trial->tiles[at].near) {
				trial->tiles[at].near = 1;
				queue[count++] = at;
			}
		}
	}
	free(trial);
	return (int)least_of(count, most);
}

double roads_shortfall(const Roads *roads) {
	const Plot *plot = roads->plot;
	int cells = plot->width * plot->height;
	double lacking = plot->roads - roads->finished;
	lacking += roads->finished ? 0 : fabs(1 - (double)roads->steps / plot->length);
	double uncovered = fmax(cells - roads->covered - floor(MOST_UNCOVERED * cells + 1e-9), 0) / cells;
	double hugging = fmax(roads->on_border - floor(MOST_ON_BORDER * roads->paved + 1e-9), 0) / (roads->paved + 1);
	return 0.1 * lacking + (plot->may_leave_gaps ? 0 : uncovered) + (plot->may_hug_border ? 0 : hugging);
}
