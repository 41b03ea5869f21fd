#include "playtest.h"

#include "pressure.h"

#include <math.h>

/* It lies below the promised 0.02, since the error is itself an estimate. */
#define WANTED_ERROR 0.017
/* A difficulty within so many errors of a limit is a close call, and games go on down to this error. */
#define CLOSE_ERRORS 1.3
#define CLOSE_CALL_ERROR 0.009
/* Fewer games would often miss a rare defeat, and then understate the error. */
#define FIRST_GAMES 20
/* An expert who needs no search to lose nothing plays every game alike. */
#define FLAWLESS_GAMES 2
/* Each of its games is the best of many, so they differ little. */
#define EXPERT_GAMES 8
/* Squared. Without it, stopping once the error is small understates the error by an eighth. */
#define UNSEEN_DEVIATION 0.1
#define HALVINGS 7
/* A seed's higher bits have no part in any game. Where they are set, they say how many games to play. */
#define SEED_BITS 40
#define MOST_TOLD_GAMES 2000
/* A very long level gets fewer games than these would like, but never fewer than two from each player. */
#define GAME_WORK INT64_C(700000000)
#define PRESSURE_WORK INT64_C(300000000)

/* Now and then a weak player has no answer at all to a wave, and one such game would sway a mean of few. So a
   wave's games are sorted into those that held and those that leaked, and up to so many of each are pressed. */
static const int GAMES_FOR_PRESSURE[PLAYERS] = { 6, 4, 3, 2, 2 };

typedef struct {
	int games, pressed;
	double pressures;
} Stratum;

typedef struct {
	int games;
	/* Sums over its games of the share of lives lost, of its square, and of the work. */
	double lost, squares, work;
	double by_wave[MOST_WAVES];
	Stratum strata[MOST_WAVES][2];
} Tally;

static double squared_deviations(const Tally *tally) {
	double sum = tally->games ? tally->squares - tally->lost * tally->lost / tally->games : 0;
	return sum > 1e-9 ? sum : 0;
}

/* Of a player's mean. Where chance matters to anyone, a player may have a rare game that is yet to be seen. */
static double variance_of(const Tally *tallies, int player) {
	int games = tallies[player].games;
	bool is_chancy = false;
	for (int other = 0; other < PLAYERS; other++) {
		is_chancy |= squared_deviations(&tallies[other]) > 0;
	}
	double unseen = is_chancy && (player != EXPERT || tallies[player].lost > 0) ? UNSEEN_DEVIATION : 0;
	return games < 2 ? 0.25 * games : (squared_deviations(&tallies[player]) + unseen) / (games - 1) / games;
}

static double error_of(const Tally *tallies) {
	double variance = 0, players = 0;
	for (int player = 0; player < PLAYERS; player++) {
		variance += variance_of(tallies, player);
		players += tallies[player].games > 0;
	}
	return sqrt(variance) / players;
}

/* With no limits, it never is. */
static bool is_settled(const Tally *tallies, const double limits[2]) {
	if (!limits) {
		return false;
	}
	double lost = 0, error = error_of(tallies);
	for (const Tally *tally = tallies; tally < tallies + PLAYERS; tally++) {
		lost += tally->games ? tally->lost / tally->games / PLAYERS : 0;
	}
	bool is_close = fmin(fabs(lost - limits[0]), fabs(lost - limits[1])) < CLOSE_ERRORS * error;
	return error <= (is_close ? CLOSE_CALL_ERROR : WANTED_ERROR);
}

/* Whoever has played least of its first games; after those, whoever lessens the error most for the work. */
static int next_player(const Tally *tallies, int64_t players, bool in_turn, bool is_flawless, const double limits[2]) {
	int next = NONE;
	for (int player = 0; player < PLAYERS; player++) {
		int first = player != EXPERT ? FIRST_GAMES : is_flawless ? FLAWLESS_GAMES : EXPERT_GAMES;
		if (players >> player & 1 && (in_turn || tallies[player].games < first)) {
			next = next == NONE || tallies[player].games < tallies[next].games ? player : next;
		}
	}
	if (next != NONE || is_settled(tallies, limits)) {
		return next;
	}
	double most = 0;
	for (int player = 0; player < PLAYERS; player++) {
		double gain = variance_of(tallies, player) / (tallies[player].work + 1);
		next = gain > most ? player : next;
		most = gain > most ? gain : most;
	}
	return next;
}

static void count(Tally *tally, const Game *game) {
	double lives = (double)game->board->lives, lost = (lives - (double)game->lives) / lives;
	tally->games++;
	tally->lost += lost;
	tally->squares += lost * lost;
	for (int wave = 0; wave < game->wave; wave++) {
		tally->by_wave[wave] += (double)game->losses[wave] / lives;
	}
}

static void put_waves(const Tally *tallies, int waves, Writer *out) {
	for (int wave = 0; wave < waves; wave++) {
		double lost = 0, players = 0, pressure = 0, pressed = 0;
		for (const Tally *tally = tallies; tally < tallies + PLAYERS; tally++) {
			lost += tally->games ? tally->by_wave[wave] / tally->games : 0;
			players += tally->games > 0;
			double sum = 0, games = 0;
			for (const Stratum *stratum = tally->strata[wave]; stratum < tally->strata[wave] + 2; stratum++) {
				sum += stratum->pressed ? stratum->games * stratum->pressures / stratum->pressed : 0;
				games += stratum->pressed ? stratum->games : 0;
			}
			pressure += games > 0 ? sum / games : 0;
			pressed += games > 0;
		}
		put_share(out, lost / players);
		put_share(out, pressed > 0 ? pressure / pressed : -1);
	}
}

static void press(Panel *panel, Tally *tally, const Game *game, int64_t most) {
	for (int wave = 0; wave < game->wave; wave++) {
		Stratum *stratum = &tally->strata[wave][game->losses[wave] > 0];
		stratum->games++;
		if (stratum->pressed < most) {
			stratum->pressures += pressure_of(&panel->trial, game, wave, HALVINGS);
			stratum->pressed++;
		}
	}
}

static void put_cheap_wins(Panel *panel, Writer *out) {
	put(out, panel_wins_by_first_wave(panel));
	for (int line = 0; line < panel->board->rules.model_count; line++) {
		Recipe recipe = panel->cheap_wins[line];
		if (recipe.towers) {
			int64_t words[] = { recipe.last, recipe.towers, recipe.buys_in_waves };
			put_all(out, words, sizeof words);
		}
	}
}

static bool wins_with_nothing(Game *game) {
	game_restart(game);
	while (!game_is_over(game)) {
		game_start_wave(game);
		game_advance(game, NEVER, NEVER);
	}
	return game->lives > 0;
}

void playtest(Panel *panel, Reader *in, Writer *out) {
	Board *board = panel->board;
	uint64_t seed = (uint64_t)take(in);
	int64_t players = take_within(in, 1, (1 << PLAYERS) - 1);
	int64_t least = take_within(in, 0, INT32_MAX), most = take_within(in, most_of(least, 1), INT32_MAX);
	bool is_thorough = take(in) != 0, is_cut_short = false;
	double limits[2];
	for (int side = 0; side < 2; side++) {
		limits[side] = (double)take(in) / 1000;
	}
	int64_t told = (int64_t)(seed >> SEED_BITS);
	bool is_told = is_thorough && told > 0 && told <= MOST_TOLD_GAMES;
	most = is_told ? least_of(most, told) : most;
	Tally *tallies = zeros(PLAYERS, sizeof(Tally));
	Game game, best;
	game_open(&game, board);
	game_open(&best, board);
	best.lives = -1;
	panel->is_hasty = !is_thorough;
	/* Done first, the work that games share is counted to none of them, whatever was played before. */
	if (is_thorough) {
		panel_try_recipes(panel);
	}
	int64_t game_work = 0;
	for (int64_t games = 0; games < most; games++) {
		bool is_flawless = panel->opening.lives == board->lives;
		int player = next_player(tallies, players, games < least, is_flawless, is_told ? NULL : limits);
		is_cut_short = player != NONE && games >= least && game_work > GAME_WORK && tallies[player].games >= 2;
		if (player == NONE || is_cut_short) {
			break;
		}
		Tally *tally = &tallies[player];
		int64_t before = board->work;
		panel_play(panel, &game, player, seed << 24 ^ (uint64_t)tally->games);
		tally->work += (double)(board->work - before);
		game_work += board->work - before;
		count(tally, &game);
		/* Where even one game of each player would take too long, the middle player stands for them all. */
		int64_t rounds = is_thorough ? PRESSURE_WORK / (panel->game_work * HALVINGS * PLAYERS) : 0;
		bool stands_for_all = is_thorough && (player == REGULAR || players == 1 << player);
		panel->is_cut_short |= is_thorough && rounds == 0;
		press(panel, tally, &game, most_of(least_of(rounds, GAMES_FOR_PRESSURE[player]), stands_for_all));
		if (game.lives > best.lives) {
			game_swap(&game, &best);
		}
	}
	for (const Tally *tally = tallies; tally < tallies + PLAYERS; tally++) {
		put(out, tally->games);
		put_share(out, tally->games ? tally->lost / tally->games : 0);
	}
	put_share(out, error_of(tallies));
	put(out, is_cut_short || panel->is_cut_short);
	put(out, wins_with_nothing(&game));
	put(out, best.lives);
	put_waves(tallies, board->wave_count, out);
	game_put_moves(&best, out);
	if (is_thorough) {
		put_cheap_wins(panel, out);
	}
	game_close(&game);
	game_close(&best);
	free(tallies);
}
