#include "survey.h"

#include "pressure.h"

#define MOST_GAMES 2000
#define HALVINGS 6

/* Sums over games. They are one list of words, in this order. */
typedef struct {
	int64_t *alive, *lost; /* [wave] */
	int64_t *leaks;		   /* [wave][kind] */
	int64_t *built;		   /* [slot] */
	int64_t *spent;		   /* [model] */
	Ledger ledger;
	size_t count;
} Sums;

static Sums sums_for(const Board *board) {
	int waves = board->wave_count, kinds = board->rules.kind_count, slots = board->slot_count;
	Sums sums = { 0 };
	int64_t **tables[] = { &sums.alive,		   &sums.lost,			 &sums.leaks,		  &sums.built,
						   &sums.spent,		   &sums.ledger.entered, &sums.ledger.deaths, &sums.ledger.lives_by_road,
						   &sums.ledger.damage };
	int sizes[] = {
		waves, waves, waves * kinds, slots, board->rules.model_count, kinds, board->step_count, board->road_count, slots
	};
	for (size_t table = 0; table < sizeof sizes / sizeof *sizes; table++) {
		sums.count += (size_t)sizes[table];
	}
	int64_t *words = zeros(sums.count, sizeof(int64_t));
	for (size_t table = 0; table < sizeof sizes / sizeof *sizes; words += sizes[table++]) {
		*tables[table] = words;
	}
	return sums;
}

/* Plays the moves of `played` again, since the expert's game is pieced together from many. */
static void watch(Game *trial, const Game *played, Sums *sums) {
	const Board *board = trial->board;
	game_restart(trial);
	trial->battle.ledger = &sums->ledger;
	for (const Move *move = played->moves; move < played->moves + played->move_count; move++) {
		game_advance(trial, move->tick - trial->tick, NEVER);
		if (move->slot == NONE) {
			sums->ledger.leaks = sums->leaks + trial->wave * board->rules.kind_count;
			game_start_wave(trial);
		} else {
			sums->spent[move->model] += board->rules.models[move->model].cost;
			game_place(trial, (int)move->slot, (int)move->model);
		}
	}
	game_advance(trial, NEVER, NEVER);
	trial->battle.ledger = NULL;
	for (int slot = 0; slot < board->slot_count; slot++) {
		sums->built[slot] += trial->towers[slot] != NONE;
	}
}

void survey(Panel *panel, Reader *in, Writer *out) {
	Board *board = panel->board;
	int player = (int)take_within(in, 0, PLAYERS - 1);
	uint64_t seed = (uint64_t)take(in), games = (uint64_t)take_within(in, 1, MOST_GAMES);
	bool watches = take(in) != 0;
	int pressed = (int)take_within(in, NONE, board->wave_count - 1);
	double pressures = 0;
	Sums sums = sums_for(board);
	Game game;
	game_open(&game, board);
	panel->is_hasty = false;
	for (uint64_t number = 0; number < games; number++) {
		panel_play(panel, &game, player, seed << 24 ^ number);
		put(out, board->lives - game.lives);
		for (int wave = 0; wave < game.wave; wave++) {
			sums.alive[wave]++;
			sums.lost[wave] += game.losses[wave];
		}
		if (pressed != NONE && pressed < game.wave) {
			pressures += pressure_of(&panel->trial, &game, pressed, HALVINGS);
		}
		if (watches) {
			watch(&panel->trial, &game, &sums);
		}
	}
	put_share(out, pressures);
	put_all(out, sums.alive, sums.count * sizeof(int64_t));
	game_close(&game);
	free(sums.alive);
}

void survey_cheap_wins(Panel *panel, Writer *out) {
	Board *board = panel->board;
	panel->is_hasty = false;
	panel_try_recipes(panel);
	put(out, true);
	if (panel_wins_by_first_wave(panel)) {
		game_put_moves(&panel->trial, out);
	}
	for (int line = 0; line < board->rules.model_count; line++) {
		Recipe recipe = panel->cheap_wins[line];
		if (recipe.towers) {
			int slots[MOST_SLOTS];
			game_restart(&panel->trial);
			recipe_play(&panel->trial, recipe, slots, recipe_slots(board, recipe.ranked_by, slots));
			game_put_moves(&panel->trial, out);
		}
	}
}
