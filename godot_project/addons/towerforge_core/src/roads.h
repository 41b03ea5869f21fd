/* Roads as the designer lays them: never beside themselves, and across each other only at right angles. */
#ifndef CORE_ROADS_H
#define CORE_ROADS_H

#include "board.h"

#define LONGEST_RUN 12
#define LONGEST_SIDE 64
#define LEAST_ROAD 8
#define MOST_TILES ((LONGEST_SIDE + 2 * MARGIN) * (LONGEST_SIDE + 2 * MARGIN))
/* A road covers the cells this near, and the map is padded by as many. */
#define MARGIN 3
/* A move ends a road, is a run (`RUN + heading * LONGEST_RUN + cells - 1`), or starts a road (`START + cell`). */
enum { DONE, RUN, START = RUN + 4 * LONGEST_RUN };

typedef struct {
	/* The road cells beside it, and how it is paved. */
	uint8_t near, paving;
	bool is_inside, is_border, is_covered;
	/* Of a finished road: the steps from its spawn to here, and from here to its base. */
	int16_t behind, ahead;
} Tile;

typedef struct {
	int width, height, stride, length, roads;
	/* The conditions of a good layout that are waived. With a picture to follow, any road will do. */
	bool may_hug_border, may_leave_gaps, is_free;
} Plot;

typedef struct {
	const Plot *plot;
	int finished, first_length, paved, on_border, covered;
	/* The road at hand: its end (or NONE), its steps, and those of them that it shares with the one it forks from. */
	int cursor, steps, inherited, fork;
	int last_heading, last_run;
	int16_t own[LONGEST_SIDE * LONGEST_SIDE];
	Tile tiles[MOST_TILES];
} Roads;

typedef struct {
	int move, end;
	/* The cells that it would newly cover, and the roads that it would cross. */
	int gain, crossings;
	bool joins, forks;
} Option;

void roads_begin(Roads *roads, const Plot *plot);
void roads_copy(Roads *roads, const Roads *other);
/* Lists the moves that keep to the geometry, and returns how many. `options` has room for a move a tile. */
int roads_options(const Roads *roads, Option *options);
void roads_move(Roads *roads, int move);
/* The cells, up to `most`, that could still be paved after a turn at the end of `run`. */
int roads_room(const Roads *roads, int run, int most);
/* 0 if they are finished and as asked; otherwise more, the more they lack. */
double roads_shortfall(const Roads *roads);

static inline bool roads_are_finished(const Roads *roads) {
	return roads->finished == roads->plot->roads;
}

static inline int run_cells(int move) {
	return (move - RUN) % LONGEST_RUN + 1;
}

static inline int cell_of_tile(const Plot *plot, int tile) {
	return (tile / plot->stride - MARGIN) * plot->width + tile % plot->stride - MARGIN;
}

#endif
