#include "defence.h"

#include "observation.h"
#include "observation_1.h"

/* As in defender/defence.gd. */
#define ILLEGAL_REWARD (-0.01)
#define DEFEAT_WEIGHT 0.5

enum { REFUSED = -2, NO_ACTION };

static double lost_share(const Game *game) {
	return 1 - (double)game->lives / (double)game->board->lives;
}

static void put_outcome(const Game *game, int action, double lost_before, Writer *out) {
	double waves = game->board->wave_count;
	double defeat = game->lives <= 0 ? DEFEAT_WEIGHT * ((waves - game->wave + 1) / waves) : 0;
	double reward = action >= 0 ? lost_before - lost_share(game) - defeat : action == REFUSED ? ILLEGAL_REWARD : 0;
	double figures[] = { action != REFUSED, reward, game->wave, game_is_over(game) ? lost_share(game) : -1 };
	put_all(out, figures, sizeof figures);
}

static void make(Game *game, Move move, Recall *recall) {
	if (move.slot == NONE) {
		game_start_wave(game);
		game_advance(game, NEVER, NEVER);
	} else {
		game_place(game, (int)move.slot, (int)move.model);
	}
	memmove(recall->moves + 1, recall->moves, (RECALLED_MOVES - 1) * sizeof(Move));
	recall->moves[0] = move;
	recall->count = (int)least_of(recall->count + 1, RECALLED_MOVES);
}

void defend_1(Game *game, Reader *in, Writer *out) {
	const Board *board = game->board;
	int slots = (int)take_within(in, board->slot_count, MOST_SLOTS), choices = choices_1(&board->rules);
	int action = (int)take_within(in, REFUSED, board->slot_count * choices);
	size_t actions = (size_t)(1 + slots * choices);
	Recall recall = { .count = (int)take_within(in, 0, 2 * RECALLED_MOVES) / 2 };
	for (Move *move = recall.moves; move < recall.moves + recall.count; move++) {
		move->slot = take_within(in, NONE, board->slot_count - 1);
		move->model = take_within(in, NONE, board->rules.model_count - 1);
	}
	game_restore(game, in);
	if ((in->failed |= game->is_fighting || board->rules.model_count == 0)) {
		return;
	}
	uint8_t *mask = zeros(actions, 1);
	mask_1(game, &recall, mask);
	double lost_before = lost_share(game);
	if (action >= 0 && mask[action] && !game_is_over(game)) {
		make(game, move_1(game, action), &recall);
		while (mask_1(game, &recall, mask) == 1 && !game_is_over(game)) {
			make(game, move_1(game, 0), &recall);
		}
	}
	put_outcome(game, action, lost_before, out);
	put_all(out, mask, actions);
	observe_1(game, &recall, slots, out);
	put(out, 2 * recall.count);
	for (const Move *move = recall.moves; move < recall.moves + recall.count; move++) {
		put(out, move->slot);
		put(out, move->model);
	}
	game_save(game, out);
	free(mask);
}

/* The line or the upgrade of that number, or NONE. */
static int model_for(const Game *game, int slot, int choice) {
	const Rules *rules = &game->board->rules;
	for (int model = 0; model < rules->model_count; model++) {
		if (rules->models[model].parent == game->towers[slot] && choice-- == 0) {
			return model;
		}
	}
	return NONE;
}

static void wait_for(Game *game, int64_t price) {
	if (!game->is_fighting) {
		game_start_wave(game);
	}
	game_advance(game, NEVER, price);
}

void defend_2(Appraisal *appraisal, Game *game, int choices, Reader *in, Writer *out) {
	int slots = (int)take_within(in, game->board->slot_count, MOST_SLOTS);
	int action = (int)take_within(in, REFUSED, game->board->slot_count * choices);
	int64_t price = take_within(in, 0, 1) ? take_within(in, 0, NEVER) : NEVER;
	game_restore(game, in);
	if ((in->failed |= action >= 0 && game_is_over(game))) {
		return;
	}
	double lost_before = lost_share(game);
	if (action > 0) {
		int slot = (action - 1) / choices, model = model_for(game, slot, (action - 1) % choices);
		if ((in->failed = model == NONE || !game_may_place(game, slot, model) ||
						  game->board->rules.models[model].cost > game->gold)) {
			return;
		}
		game_place(game, slot, model);
	} else if (action == 0) {
		wait_for(game, price);
	}
	Market market = survey_market(appraisal, game);
	while (action >= 0 && market.affordable == 0 && !game_is_over(game)) {
		wait_for(game, market.next_price);
		market = survey_market(appraisal, game);
	}
	put_outcome(game, action, lost_before, out);
	observe(appraisal, game, &market, slots, choices, out);
	put(out, 1);
	put(out, market.next_price);
	game_save(game, out);
}
