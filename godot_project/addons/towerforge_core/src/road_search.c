#include "road_search.h"

#include "dice.h"
#include "roads.h"

#include <math.h>

#define MOST_MOVES 1024
#define MOST_ROOM 30
/* The search ends once it has found this many moves. */
#define ENOUGH 6
/* Its effort, in moves tried for each cell of the map: at the very start, at each later step, and on one move. */
#define FIRST_EFFORT 400
#define EFFORT 6
#define EFFORT_ON_ONE 1

/* How much a designer likes runs of each length. Runs of one cell make staircases. */
static const double LIKINGS[LONGEST_RUN + 1] = { 0, 0.01, 0.6, 1, 1, 0.9, 0.75, 0.6, 0.45, 0.35, 0.3, 0.25, 0.2 };

typedef struct {
	int count, moves[MOST_MOVES];
} Way;

typedef struct {
	uint64_t dice;
	int64_t work;
	Roads start, trial;
	Option options[MOST_TILES], firsts[MOST_TILES];
	double likings[MOST_TILES], first_likings[MOST_TILES];
} Search;

static double liking_of(const Roads *roads, const Option *option) {
	const Plot *plot = roads->plot;
	bool ends_on_border = roads->tiles[option->end].is_border;
	if (option->move >= START) {
		return option->forks ? 0.7 : 1;
	}
	int left = (roads->finished ? roads->inherited + roads->first_length / 2 : plot->length) - roads->steps;
	if (option->move == DONE) {
		return roads->finished ? (left > 0 ? 0.1 : 3) : left > 0 ? 1e-4 : 1e4;
	}
	int cells = run_cells(option->move);
	double liking = LIKINGS[cells] * pow(0.3, option->crossings);
	if (option->joins) {
		return 6 * liking;
	}
	if (!roads->finished && cells >= left) {
		return cells == left ? 3 * liking : 1e-3 * liking;
	}
	double fresh = 0.6 + (plot->may_leave_gaps ? 0.2 : 1) * option->gain / cells;
	return liking * fresh * fresh / 4 * (ends_on_border ? (plot->may_hug_border ? 0.3 : 0.01) : 1);
}

static int drawn(uint64_t *dice, const double *likings, int count) {
	double total = 0;
	for (int index = 0; index < count; index++) {
		total += likings[index];
	}
	double mark = roll(dice) * total;
	int chosen = NONE;
	for (int index = 0; index < count && (mark >= 0 || chosen == NONE); index++) {
		chosen = likings[index] > 0 ? index : chosen;
		mark -= likings[index];
	}
	return chosen;
}

static int list(const Roads *roads, Option *options, double *likings) {
	int count = roads_options(roads, options);
	for (int index = 0; index < count; index++) {
		likings[index] = liking_of(roads, &options[index]);
	}
	return count;
}

/* Keeps the first `kept` moves of `way`, draws the rest, and returns the shortfall. */
static double regrow(Search *search, Way *way, int kept) {
	Roads *roads = &search->trial;
	roads_copy(roads, &search->start);
	for (way->count = 0; way->count < kept; way->count++) {
		roads_move(roads, way->moves[way->count]);
	}
	for (int count; way->count < MOST_MOVES && (count = list(roads, search->options, search->likings));) {
		roads_move(roads,
				   way->moves[way->count++] = search->options[drawn(&search->dice, search->likings, count)].move);
	}
	search->work += 1 + way->count - kept / 2;
	return roads_shortfall(roads);
}

/* Hill climbing, from `first`: the best way so far is cut at random and grown again. */
static bool finish(Search *search, int first, int64_t effort, Way *best) {
	int64_t last_work = search->work + effort;
	best->moves[0] = first;
	double shortfall = regrow(search, best, 1);
	while (shortfall > 0 && search->work < last_work) {
		Way other;
		int kept = 1 + (int)((best->count - 1) * sqrt(roll(&search->dice)));
		memcpy(other.moves, best->moves, (size_t)kept * sizeof(int));
		double found = regrow(search, &other, kept);
		if (found <= shortfall) {
			shortfall = found;
			*best = other;
		}
	}
	return shortfall == 0;
}

static void put_option(const Search *search, int index, const Way *way, Writer *out) {
	const Option *option = &search->firsts[index];
	const Roads *roads = &search->start;
	bool is_a_run = option->move >= RUN && option->move < START;
	put(out, option->move);
	put(out, cell_of_tile(roads->plot, option->end));
	put(out, option->joins ? NONE : is_a_run ? roads_room(roads, option->move, MOST_ROOM) : 0);
	put(out, 1 + (int64_t)fmin(1000 * liking_of(roads, option), 1e6));
	put(out, most_of(way->count - 1, 0));
	for (int step = 1; step < way->count; step++) {
		put(out, way->moves[step]);
	}
}

static int index_of(const Option *options, int count, int64_t move) {
	while (count-- && options[count].move != move) {
	}
	return count;
}

/* Makes the moves that were made, and gives up at one that was not legal. */
static void follow(Search *search, Reader *in) {
	for (int64_t left = take_within(in, 0, MOST_MOVES); left > 0 && !in->failed; left--) {
		int found = index_of(search->options, roads_options(&search->start, search->options), take(in));
		in->failed |= found == NONE;
		if (!in->failed) {
			roads_move(&search->start, search->options[found].move);
		}
	}
}

static void put_options(Search *search, Way *way, Writer *out) {
	const Plot *plot = search->start.plot;
	int count = list(&search->start, search->firsts, search->first_likings), found = 0;
	if (plot->is_free) {
		for (int index = 0; index < count; index++) {
			put_option(search, index, &(Way){ 0 }, out);
		}
		return;
	}
	int known = way->count ? index_of(search->firsts, count, way->moves[0]) : NONE;
	if (known != NONE) {
		put_option(search, known, way, out);
		search->first_likings[known] = 0;
		found++;
	}
	int64_t cells = most_of(plot->width * plot->height, 100);
	while (found < ENOUGH && search->work < cells * (found ? EFFORT : FIRST_EFFORT)) {
		int next = drawn(&search->dice, search->first_likings, count);
		if (next == NONE) {
			return;
		}
		bool is_found =
			finish(search, search->firsts[next].move, cells * (found ? EFFORT_ON_ONE : 8 * EFFORT_ON_ONE), way);
		search->first_likings[next] *= !is_found && !found;
		if (is_found) {
			put_option(search, next, way, out);
			found++;
		}
	}
}

void road_search(Reader *in, Writer *out) {
	Plot plot = { .width = (int)take_within(in, 2, LONGEST_SIDE) };
	plot.height = (int)take_within(in, 2, LONGEST_SIDE);
	plot.stride = plot.width + 2 * MARGIN;
	plot.length = (int)take_within(in, 1, LONGEST_SIDE * LONGEST_SIDE);
	plot.roads = (int)take_within(in, 1, MOST_ROADS);
	plot.may_hug_border = take(in) != 0;
	plot.may_leave_gaps = take(in) != 0;
	plot.is_free = take(in) != 0;
	Search *search = present(malloc(sizeof(Search)));
	search->dice = (uint64_t)take(in);
	search->work = 0;
	roads_begin(&search->start, &plot);
	follow(search, in);
	Way way = { .count = (int)take_within(in, 0, MOST_MOVES) };
	for (int step = 0; step < way.count; step++) {
		way.moves[step] = (int)take_within(in, 0, START + LONGEST_SIDE * LONGEST_SIDE);
	}
	put(out, true);
	if (!in->failed) {
		put_options(search, &way, out);
	}
	free(search);
}
