#include "pressure.h"

#include <math.h>

#define LEAST_PRESSURE (1.0 / 32)
#define MOST_PRESSURE 4.0

/* Whether the towers that `played` had in this wave, when it had them, stop enemies `scale` times as healthy. */
static bool holds(Game *trial, const Game *played, int wave, double scale) {
	game_rewind(trial, played, wave);
	trial->floor = trial->lives - 1;
	trial->battle.trial_scale = (int64_t)(scale * UNSCALED);
	size_t end = wave + 1 < played->wave ? played->marks[wave + 1].moves : played->move_count;
	for (size_t index = played->marks[wave].moves; index < end; index++) {
		Move move = played->moves[index];
		game_advance(trial, move.tick - trial->tick, NEVER);
		if (move.slot == NONE) {
			game_start_wave(trial);
		} else {
			game_place(trial, (int)move.slot, (int)move.model);
		}
	}
	game_advance(trial, NEVER, NEVER);
	trial->battle.trial_scale = UNSCALED;
	return trial->lives > trial->floor;
}

double pressure_of(Game *trial, const Game *played, int wave, int halvings) {
	double low = played->losses[wave] ? 1 : LEAST_PRESSURE, high = played->losses[wave] ? MOST_PRESSURE : 1;
	for (int halving = 0; halving < halvings; halving++) {
		double middle = sqrt(low * high);
		*(holds(trial, played, wave, 1 / middle) ? &high : &low) = middle;
	}
	return sqrt(low * high);
}
