#include "cohort.h"

#include "pressure.h"

#include <math.h>

#define MOST_SEATS 512
#define MOST_RECIPES 64
#define MOST_RESERVES 192
#define RESERVE_WORK INT64_C(100000000)
/* So many games of each player stand for it where nothing is played. */
#define GAUGED 5
/* A game this many times as loaded as the middle one has no answer to the wave, whatever its size. */
#define HELPLESS 6
#define LEAST_CAPACITY 1e-3
/* A recipe that has lost this many lives is too far from a cheap win to be followed further. */
#define RECIPE_MARGIN 4

static const int RECIPE_TOWERS[] = { 1, 3, 6, MOST_MANAGED };

void cohort_free(Cohort *cohort) {
	for (Seat *seat = cohort->seats; seat && seat < cohort->seats + cohort->count; seat++) {
		game_close(&seat->before);
		game_close(&seat->after);
	}
	free(cohort->seats);
	*cohort = (Cohort){ 0 };
}

static Seat *add_seat(Cohort *cohort, int player) {
	Seat *seat = &cohort->seats[cohort->count++];
	seat->player = player;
	game_open(&seat->before, cohort->panel->board);
	game_open(&seat->after, cohort->panel->board);
	return seat;
}

static void seat_recipes(Cohort *cohort) {
	const Board *board = cohort->panel->board;
	const Rules *rules = &board->rules;
	for (int way = 0, seated = 0; way < (int)(sizeof RECIPE_TOWERS / sizeof *RECIPE_TOWERS); way++) {
		for (int model = 0; model < rules->model_count && seated < MOST_RECIPES; model++) {
			int line = (int)rules->models[model].line;
			if (board->allows[line] && (model + 1 == rules->model_count || rules->models[model + 1].parent != model)) {
				add_seat(cohort, RECIPE)->recipe = (Recipe){ model, RECIPE_TOWERS[way], true, false, line };
				seated++;
			}
		}
	}
}

/* Every game sets out with these towers and this gold, in the place of the level's own start. */
static void take_start(Cohort *cohort, Reader *in) {
	const Board *board = cohort->panel->board;
	Game *first = &cohort->seats[0].before;
	for (int slot = 0; slot < board->slot_count; slot++) {
		int model = (int)take_within(in, NONE, board->rules.model_count - 1);
		if (model != NONE) {
			game_place(first, slot, model);
		}
	}
	first->gold = take_within(in, 0, MOST_GOLD);
	first->marks[0] = (Mark){ 0, first->gold, first->lives, first->move_count };
	for (int index = 1; index < cohort->count; index++) {
		game_rewind(&cohort->seats[index].before, first, 0);
	}
}

static void muster(Cohort *cohort, Panel *panel, Reader *in) {
	cohort_free(cohort);
	*cohort =
		(Cohort){ .panel = panel, .seats = zeros(PLAYERS * MOST_SEATS + MOST_RECIPES + MOST_RESERVES, sizeof(Seat)) };
	cohort->dice = (uint64_t)take(in);
	for (int player = 0; player < PLAYERS; player++) {
		for (int64_t game = 0, games = take_within(in, 0, MOST_SEATS); game < games; game++) {
			Seat *seat = add_seat(cohort, player);
			seat->style = player == EXPERT && game ? another_way(&panel->board->rules, &cohort->dice)
												   : style_of(player, (uint64_t)(roll(&cohort->dice) * 0x1p53));
			seat->dice = seat->style.seed;
		}
	}
	in->failed |= cohort->count == 0;
	if (take(in)) {
		seat_recipes(cohort);
	}
	if (!in->failed && in->at < in->end) {
		take_start(cohort, in);
	}
}

static bool is_playing(const Seat *seat) {
	const Game *game = &seat->before;
	return !seat->is_reserve &&
		   game->lives > (seat->player == RECIPE ? most_of(game->board->lives - RECIPE_MARGIN, 0) : 0);
}

static Game *set_out(const Cohort *cohort, Seat *seat) {
	game_rewind(&seat->after, &seat->before, cohort->wave);
	seat->dice_after = seat->dice;
	return &seat->after;
}

static void play(Cohort *cohort, Seat *seat) {
	Game *game = set_out(cohort, seat);
	if (seat->player == RECIPE) {
		int slots[MOST_SLOTS], count = recipe_slots(game->board, seat->recipe.ranked_by, slots);
		recipe_play_wave(game, seat->recipe, slots, count);
	} else {
		panel_play_wave(cohort->panel, game, &seat->style, &seat->dice_after);
	}
}

static void rewrite(Cohort *cohort, int wave, Reader *in) {
	board_rewrite(cohort->panel->board, wave, in);
	appraisal_reread(cohort->panel->appraisal, wave);
}

static void shop(Cohort *cohort) {
	int seen[PLAYERS + 1] = { 0 };
	for (Seat *seat = cohort->seats; seat < cohort->seats + cohort->count; seat++) {
		if (is_playing(seat) && seen[seat->player]++ < GAUGED) {
			Game *game = set_out(cohort, seat);
			if (seat->player != RECIPE) {
				panel_shop(cohort->panel, game, &seat->style, &seat->dice_after);
			}
		}
	}
}

/* By the players' own appraisal: the wave's threats, each over what the towers can kill of it. */
static double load_on(Appraisal *appraisal, const Game *game) {
	double squares = 0;
	appraise_capacity(appraisal, game);
	for (int index = 0; index < appraisal->outlook->count; index++) {
		double load = 1 / fmax(appraisal->capacity[index], LEAST_CAPACITY);
		squares += load * load;
	}
	return sqrt(squares);
}

static int by_size(const void *first, const void *second) {
	return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

static void gauge(Cohort *cohort, Writer *out) {
	Appraisal *appraisal = cohort->panel->appraisal;
	int seen[PLAYERS] = { 0 }, count = 0, helpless = 0;
	double loads[PLAYERS][GAUGED], all[PLAYERS * GAUGED] = { 0 }, easiest = 0;
	appraisal->minds_density = true;
	for (Seat *seat = cohort->seats; seat < cohort->seats + cohort->count; seat++) {
		if (is_playing(seat) && seat->player == RECIPE) {
			double load = load_on(appraisal, &seat->before);
			easiest = easiest > 0 ? fmin(easiest, load) : load;
		} else if (is_playing(seat) && seen[seat->player] < GAUGED) {
			all[count++] = loads[seat->player][seen[seat->player]++] = load_on(appraisal, &seat->after) + 1e-6;
		}
	}
	appraisal->minds_density = false;
	appraisal_reread(appraisal, cohort->wave);
	qsort(all, (size_t)count, sizeof *all, by_size);
	double limit = HELPLESS * all[count / 3];
	for (int player = 0; player < PLAYERS; player++) {
		double logs = 0;
		for (int game = 0; game < seen[player]; game++) {
			logs += log(fmin(loads[player][game], limit / 2));
			helpless += loads[player][game] > limit || loads[player][game] >= 1 / LEAST_CAPACITY;
		}
		put_share(out, seen[player] ? exp(logs / seen[player]) : 0);
	}
	put_share(out, easiest);
	put_share(out, count ? (double)helpless / count : 0);
}

static void press(Cohort *cohort, int games, int halvings, Writer *out) {
	int seen[PLAYERS + 1] = { [RECIPE] = games }, played = 0, players = 0;
	double sums[PLAYERS] = { 0 }, total = 0;
	for (Seat *seat = cohort->seats; seat < cohort->seats + cohort->count; seat++) {
		if (is_playing(seat) && seen[seat->player] < games) {
			play(cohort, seat);
			sums[seat->player] += pressure_of(&cohort->panel->trial, &seat->after, cohort->wave, halvings);
			seen[seat->player]++;
			played += 1 + halvings;
		}
	}
	for (int player = 0; player < PLAYERS; player++) {
		sums[players] = seen[player] ? sums[player] / seen[player] : 0;
		players += seen[player] > 0;
	}
	qsort(sums, (size_t)players, sizeof *sums, by_size);
	for (int player = 0; player < players; player++) {
		total += fmin(sums[player], HELPLESS / 2 * sums[(players - 1) / 2]);
	}
	put(out, played);
	put_share(out, players ? total / players : 0);
}

/* Whether `game` has come to the wave at hand with all its lives. It adds the waves that it played. */
static bool catches_up(const Cohort *cohort, Game *game, Recipe recipe, const int *slots, int count, int *played) {
	game_restart(game);
	game->floor = game->lives - 1;
	for (; game->wave < cohort->wave && !game_is_over(game); ++*played) {
		recipe_play_wave(game, recipe, slots, count);
	}
	return !game_is_over(game);
}

/* Whether another recipe has come to the same towers and gold, and will go on alike. */
static bool is_seated(const Cohort *cohort, const Game *game, Recipe recipe) {
	for (const Seat *seat = cohort->seats; seat < cohort->seats + cohort->count; seat++) {
		Recipe other = seat->recipe;
		bool goes_on_alike = other.last == recipe.last && other.buys_in_waves == recipe.buys_in_waves &&
							 (other.towers > game->built) == (recipe.towers > game->built);
		if (seat->player == RECIPE && goes_on_alike && seat->before.gold == game->gold &&
			seat->before.lives == game->lives &&
			!memcmp(seat->before.towers, game->towers, (size_t)game->board->slot_count * sizeof(int))) {
			return true;
		}
	}
	return false;
}

/* Of all the recipes that a playtest tries, those that have lost no life so far. Returns the waves played. */
static int seat_reserves(Cohort *cohort) {
	Board *board = cohort->panel->board;
	Game *trial = &cohort->panel->trial;
	int64_t last_work = board->work + RESERVE_WORK;
	int played = 0, seated = 0, slots[MOST_SLOTS];
	Recipe recipe;
	for (int number = 0; number < RECIPE_WAYS * board->rules.model_count; number++) {
		int count = recipe_numbered(board, number, &recipe) ? recipe_slots(board, recipe.ranked_by, slots) : 0;
		for (recipe.towers = 1; recipe.towers <= count && seated < MOST_RESERVES && board->work < last_work;
			 recipe.towers++) {
			bool is_flawless = catches_up(cohort, trial, recipe, slots, count, &played);
			if (is_flawless && !is_seated(cohort, trial, recipe)) {
				Seat *seat = add_seat(cohort, RECIPE);
				seat->recipe = recipe;
				seat->is_reserve = true;
				game_rewind(&seat->before, trial, cohort->wave);
				seated++;
			}
			if ((!is_flawless && trial->built < recipe.towers) || board->rules.models[recipe.last].parent == NONE) {
				break;
			}
		}
	}
	return played;
}

/* From the seat numbered `first` on. A reserve that wins is followed from now on, since the expert would find it. */
static bool finds_a_cheap_win(Cohort *cohort, int first, int *played) {
	for (Seat *seat = cohort->seats + first; seat < cohort->seats + cohort->count; seat++) {
		const Game *game = &seat->before;
		if (seat->player == RECIPE && !seat->is_out && game->lives == game->board->lives &&
			game->wave == cohort->wave) {
			play(cohort, seat);
			++*played;
			if (seat->after.lives == game->lives) {
				seat->is_reserve = false;
				return true;
			}
			seat->is_out = seat->is_reserve && seat->after.lives <= game->lives - RECIPE_MARGIN;
		}
	}
	return false;
}

static void sift(Cohort *cohort, Writer *out) {
	int played = 0, seats = cohort->count;
	bool has_cheap_win = finds_a_cheap_win(cohort, 0, &played);
	if (!has_cheap_win && !cohort->has_reserves) {
		cohort->has_reserves = true;
		played += seat_reserves(cohort);
		has_cheap_win = finds_a_cheap_win(cohort, seats, &played);
	}
	put(out, played);
	put(out, has_cheap_win);
}

/* The share of the towers' fire, by their price, that the enemy who got furthest had walked through. */
static double depth_of(const Game *game) {
	Board *board = game->board;
	double deepest = 0;
	for (int road = 0; road < board->road_count; road++) {
		double passed = 0, all = 0;
		for (int slot = 0; slot < board->slot_count; slot++) {
			if (game->towers[slot] == NONE) {
				continue;
			}
			const int *entries = board_entries(board, slot, game->towers[slot]);
			double price = 1 + (double)board->rules.models[game->towers[slot]].invested;
			int steps = 0, last = (int)least_of(game->battle.deepest[road], board->road_starts[road + 1] - 1);
			for (int step = board->road_starts[road]; step <= last; step++) {
				steps += entries[step] == step;
			}
			passed += price * steps;
			all += price * board_cover(board, slot, game->towers[slot])->by_road[road];
		}
		deepest = fmax(deepest, all > 0 ? passed / all : 0);
	}
	return deepest;
}

typedef struct {
	double games, playing, lost, least_lost, leaked, spilt, depth, invested;
} Tally;

/* The share of the wave that leaked, by its lives. */
static double spilt_of(const Game *game, int wave) {
	const Board *board = game->board;
	double lives = 0;
	for (int group = board->first_groups[wave]; group < board->first_groups[wave + 1]; group++) {
		lives += (double)(board->groups[group].count * board->rules.kinds[board->groups[group].kind].lives);
	}
	return fmin((double)game->losses[wave] / fmax(lives, 1), 1);
}

static void count(Tally *tally, const Seat *seat, int wave, double *by_line) {
	const Game *game = is_playing(seat) ? &seat->after : &seat->before;
	const Board *board = game->board;
	double lost = (double)(board->lives - game->lives) / (double)board->lives;
	tally->least_lost = tally->games++ ? fmin(tally->least_lost, lost) : lost;
	tally->lost += lost;
	if (!is_playing(seat)) {
		return;
	}
	tally->playing++;
	tally->leaked += game->losses[wave] > 0;
	tally->spilt += spilt_of(game, wave);
	tally->depth += game->losses[wave] ? 1 : depth_of(game);
	for (int slot = 0; slot < board->slot_count; slot++) {
		if (game->towers[slot] != NONE) {
			const Model *model = &board->rules.models[game->towers[slot]];
			tally->invested += (double)model->invested;
			by_line[model->line] += seat->player >= REGULAR && seat->player != RECIPE ? (double)model->invested : 0;
		}
	}
}

static void try_wave(Cohort *cohort, Writer *out) {
	Tally tallies[PLAYERS + 1] = { 0 };
	double by_line[MOST_MODELS] = { 0 }, spent = 1e-9;
	for (Seat *seat = cohort->seats; seat < cohort->seats + cohort->count; seat++) {
		if (is_playing(seat)) {
			play(cohort, seat);
		}
		if (!seat->is_reserve) {
			count(&tallies[seat->player], seat, cohort->wave, by_line);
		}
	}
	for (const Tally *tally = tallies; tally <= tallies + PLAYERS; tally++) {
		double games = fmax(tally->games, 1), playing = fmax(tally->playing, 1);
		put(out, (int64_t)tally->playing);
		put(out, (int64_t)fmin(tally->invested / playing, (double)MOST_GOLD));
		put_share(out, tally->lost / games);
		put_share(out, tally->least_lost);
		put_share(out, tally->leaked / playing);
		put_share(out, tally->spilt / playing);
		put_share(out, tally->depth / playing);
	}
	for (int model = 0; model < cohort->panel->board->rules.model_count; model++) {
		spent += by_line[model];
	}
	for (int model = 0; model < cohort->panel->board->rules.model_count; model++) {
		put_share(out, by_line[model] / spent);
	}
}

/* The real expert plays the whole level as it stands. It leaves out the recipes, which would play more
 * waves than all the cohort does, and seldom change what it loses. */
static void consult(Cohort *cohort, int games, Writer *out) {
	Panel *panel = cohort->panel;
	Board *board = panel->board;
	int64_t begun = board->waves_begun, lost = 0;
	Game game;
	game_open(&game, board);
	panel_forget(panel);
	panel->is_hasty = true;
	panel->has_tried_recipes = true;
	for (int number = 0; number < games; number++) {
		panel_play(panel, &game, EXPERT, (uint64_t)(roll(&cohort->dice) * 0x1p53));
		lost += board->lives - game.lives;
	}
	game_close(&game);
	panel_forget(panel);
	put(out, board->waves_begun - begun);
	put_share(out, (double)lost / (double)board->lives / games);
}

/* The real expert goes back after a loss. Here a game of its that falls behind gives way to the best one. */
static void follow_the_best(Cohort *cohort) {
	Seat *best = NULL, *end = cohort->seats + cohort->count;
	for (Seat *seat = cohort->seats; seat < end; seat++) {
		best = seat->player >= EXPERT && is_playing(seat) && (!best || seat->before.lives > best->before.lives) ? seat
																												: best;
	}
	for (Seat *seat = cohort->seats; best && seat < end; seat++) {
		if (seat->player == EXPERT && seat->before.lives < best->before.lives) {
			game_rewind(&seat->before, &best->before, cohort->wave);
			seat->style = another_way(&cohort->panel->board->rules, &cohort->dice);
		}
	}
}

static void accept(Cohort *cohort) {
	for (Seat *seat = cohort->seats; seat < cohort->seats + cohort->count; seat++) {
		if (is_playing(seat)) {
			game_swap(&seat->before, &seat->after);
			seat->dice = seat->dice_after;
		}
	}
	cohort->wave++;
	follow_the_best(cohort);
}

void cohort_answer(Cohort *cohort, Panel *panel, Reader *in, Writer *out) {
	int64_t request = take_within(in, MUSTER, LAST_COHORT_REQUEST);
	if (request == MUSTER) {
		muster(cohort, panel, in);
	} else if (!cohort->seats || cohort->wave == panel->board->wave_count || (request == ACCEPT && !cohort->is_tried)) {
		in->failed = true;
	} else if (request == REWRITE) {
		rewrite(cohort, (int)take_within(in, cohort->wave, panel->board->wave_count - 1), in);
	} else if (request == SHOP) {
		shop(cohort);
	} else if (request == ACCEPT) {
		accept(cohort);
	} else if (request == CONSULT) {
		consult(cohort, (int)take_within(in, 1, MOST_SEATS), out);
	} else {
		rewrite(cohort, cohort->wave, in);
		if (request == GAUGE) {
			in->failed |= !cohort->has_shopped;
			in->failed ? (void)0 : gauge(cohort, out);
		} else if (request == PRESS) {
			int games = (int)take_within(in, 1, MOST_SEATS);
			press(cohort, games, (int)take_within(in, 0, 16), out);
		} else if (request == SIFT) {
			sift(cohort, out);
		} else {
			try_wave(cohort, out);
		}
	}
	cohort->is_tried = !in->failed && (request == TRY || (cohort->is_tried && request == CONSULT));
	cohort->has_shopped =
		!in->failed && (request == SHOP || (cohort->has_shopped && (request == GAUGE || request == REWRITE)));
	put(out, true);
}
