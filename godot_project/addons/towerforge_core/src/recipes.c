#include "panel_2.h"

bool recipe_numbered(const Board *board, int number, Recipe *recipe) {
	const Rules *rules = &board->rules;
	int way = number / rules->model_count, model = number % rules->model_count;
	const Model *arms = &rules->models[model];
	*recipe = (Recipe){ model, 0, way & 1, way & 4, way & 2 ? model : (int)arms->line };
	bool is_last = model + 1 == rules->model_count || rules->models[model + 1].parent != model;
	/* With one upgrade or none, both orders of upgrading are the same. */
	bool is_new = (!recipe->finishes_each || arms->parent > arms->line) &&
				  (!(way & 2) || arms->reach != rules->models[arms->line].reach);
	return is_last && is_new && board->allows[arms->line];
}

int recipe_slots(Board *board, int model, int *slots) {
	int count = 0;
	for (int slot = 0; slot < board->slot_count; slot++) {
		int steps = board_cover(board, slot, model)->steps;
		if (steps > 0) {
			int at = count++;
			for (; at > 0 && board_cover(board, slots[at - 1], model)->steps < steps; at--) {
				slots[at] = slots[at - 1];
			}
			slots[at] = slot;
		}
	}
	return (int)least_of(count, least_of(board->rules.economy.max_towers, MOST_MANAGED));
}

static int towards(const Rules *rules, int standing, int last) {
	int model = last;
	while (model != NONE && rules->models[model].parent != standing) {
		model = (int)rules->models[model].parent;
	}
	return model;
}

/* Once all its towers are finished, it builds another. */
static Move next_purchase(const Game *game, Recipe recipe, const int *slots, int slot_count) {
	const Rules *rules = &game->board->rules;
	Move next = { .slot = NONE };
	for (int rank = 0; game->built >= recipe.towers && rank < game->built; rank++) {
		int standing = game->towers[slots[rank]];
		if (standing != recipe.last &&
			(next.slot == NONE || (!recipe.finishes_each && standing < game->towers[next.slot]))) {
			next = (Move){ .slot = slots[rank], .model = towards(rules, standing, recipe.last) };
		}
	}
	if (next.slot == NONE && game->built < slot_count) {
		next = (Move){ .slot = slots[game->built], .model = rules->models[recipe.last].line };
	}
	return next;
}

void recipe_play_wave(Game *game, Recipe recipe, const int *slots, int slot_count) {
	for (int wave = game->wave; game->is_fighting || game->wave == wave;) {
		Move next = next_purchase(game, recipe, slots, slot_count);
		int64_t price = next.slot == NONE ? NEVER : game->board->rules.models[next.model].cost;
		if (price <= game->gold) {
			game_place(game, (int)next.slot, (int)next.model);
			continue;
		}
		if (!game->is_fighting) {
			game_start_wave(game);
		}
		game_advance(game, NEVER, recipe.buys_in_waves ? price : NEVER);
	}
}

int recipe_play(Game *game, Recipe recipe, const int *slots, int slot_count) {
	while (!game_is_over(game)) {
		recipe_play_wave(game, recipe, slots, slot_count);
	}
	return (int)least_of(game->built, recipe.towers);
}
