#include "panel_1.h"

#define STREAM_STEPS 14

typedef struct {
	Game game;
	int64_t foresight, bias, whim, idle_percent, spent, cheapest;
	uint32_t dice;
	int slowing_towers, line_count;
	int lines[MOST_MODELS], upgrades[MOST_MODELS];
	int *exposure; /* [slot][model] */
	int64_t slot_tastes[MOST_SLOTS], model_tastes[MOST_MODELS], capacity[MOST_KINDS], threat[MOST_KINDS];
} Player;

/* GDScript's numbers wrap round, which rules with huge figures can make them do. */
static inline int64_t times(int64_t a, int64_t b) {
	return (int64_t)((uint64_t)a * (uint64_t)b);
}

static inline int64_t plus(int64_t a, int64_t b) {
	return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t between(Player *player, int64_t least, int64_t most) {
	player->dice ^= player->dice << 13;
	player->dice ^= player->dice >> 17;
	player->dice ^= player->dice << 5;
	return least + ((player->dice * (most - least + 1)) >> 32);
}

static inline int64_t punch(const Rules *rules, int kind, int model) {
	return rules->hits[model * rules->kind_count + kind].punch;
}

static void appraise(Player *player, Board *board) {
	const Rules *rules = &board->rules;
	player->cheapest = NEVER;
	player->line_count = 0;
	player->exposure = zeros((size_t)(board->slot_count * rules->model_count), sizeof(int));
	for (int model = 0; model < rules->model_count; model++) {
		bool has_upgrade = model + 1 < rules->model_count && rules->models[model + 1].parent == model;
		player->upgrades[model] = has_upgrade ? model + 1 : NONE;
		player->cheapest = least_of(player->cheapest, rules->models[model].cost);
		if (rules->models[model].parent == NONE && board->allows[model]) {
			player->lines[player->line_count++] = model;
		}
		for (int slot = 0; slot < board->slot_count; slot++) {
			int steps = board_cover(board, slot, model)->steps;
			player->exposure[slot * rules->model_count + model] =
				steps / board->road_count + (int)least_of(4 * steps, STREAM_STEPS);
		}
	}
}

static void foresee(Player *player) {
	const Board *board = player->game.board;
	int kinds = board->rules.kind_count, wave = player->game.wave;
	int64_t *expected = player->threat, healths[MOST_KINDS], largest = 1;
	memset(expected, 0, (size_t)kinds * sizeof *expected);
	expected[0] = 1;
	for (int ahead = 0; ahead < least_of(player->foresight, board->wave_count - wave); ahead++) {
		memset(healths, 0, (size_t)kinds * sizeof *healths);
		for (int index = board->first_groups[wave + ahead]; index < board->first_groups[wave + ahead + 1]; index++) {
			healths[board->groups[index].kind] += board->groups[index].health / POINT * board->groups[index].count;
		}
		for (int kind = 0; kind < kinds; kind++) {
			expected[kind] += healths[kind] / (1 + ahead * ahead);
			largest = most_of(largest, expected[kind]);
		}
	}
	for (int kind = 0; kind < kinds; kind++) {
		expected[kind] = times(expected[kind], 50) < largest ? 0 : times(1000, expected[kind]) / largest;
	}
}

static void find_worths(const Player *player, int64_t *worths) {
	const Rules *rules = &player->game.board->rules;
	int64_t strongest = INT64_MIN, firepower = 0;
	for (int kind = 0; kind < rules->kind_count; kind++) {
		strongest = most_of(strongest, player->capacity[kind] + 1);
	}
	memset(worths, 0, (size_t)rules->model_count * sizeof *worths);
	for (int kind = 0; kind < rules->kind_count; kind++) {
		int64_t cover = player->capacity[kind] + strongest / 4 + 1;
		if (player->threat[kind] == 0 || cover == 0) {
			continue;
		}
		int64_t weight = times(player->threat[kind], strongest) / cover;
		firepower = plus(firepower, times(weight, player->capacity[kind]));
		for (int model = 0; model < rules->model_count; model++) {
			worths[model] = plus(worths[model], times(weight, punch(rules, kind, model)));
		}
	}
	int64_t parts = INT64_C(1400) << least_of(2 * player->slowing_towers, 20);
	for (int model = 0; model < rules->model_count; model++) {
		int64_t slowing = rules->models[model].slow_percent;
		int64_t worth = slowing ? plus(worths[model], times(firepower, slowing) / parts) : worths[model];
		worths[model] = times(worth, player->model_tastes[model]) / 100;
	}
}

static void find_mining(const Player *player, int32_t *income) {
	const Game *game = &player->game;
	const Board *board = game->board;
	int64_t waves = least_of(player->foresight, board->wave_count - game->wave - 1);
	memset(income, 0, (size_t)board->slot_count * sizeof *income);
	for (int resource = 0; waves > 0 && resource < board->resource_count; resource++) {
		bool is_mined = game_is_mined(game, resource);
		for (int slot = 0; !is_mined && slot < board->slot_count; slot++) {
			if (touches(board->slots[slot], board->resources[resource])) {
				income[slot] = (int32_t)(income[slot] + waves * board->rules.economy.resource_income);
			}
		}
	}
}

/* The slot and model that seem worth most for their price, or on a `whim` any. */
static Move choose(Player *player, int64_t budget, bool whim) {
	const Game *game = &player->game;
	const Rules *rules = &game->board->rules;
	int64_t worths[MOST_MODELS], best_value = -1;
	int32_t mining[MOST_SLOTS];
	int lines[MOST_MODELS], line_count = 0;
	Move best = { .slot = NONE };
	find_worths(player, worths);
	find_mining(player, mining);
	for (int index = 0; game->built < rules->economy.max_towers && index < player->line_count; index++) {
		lines[line_count] = player->lines[index];
		line_count += rules->models[player->lines[index]].cost <= budget;
	}
	for (int slot = 0; slot < game->board->slot_count; slot++) {
		const int *exposure = &player->exposure[slot * rules->model_count];
		int standing = game->towers[slot];
		const int *options = standing == NONE ? lines : &player->upgrades[standing];
		int count = standing == NONE ? line_count : *options != NONE && rules->models[*options].cost <= budget;
		int64_t replaced = standing == NONE ? 0 : times(worths[standing], -exposure[standing]);
		for (int index = 0; index < count; index++) {
			int model = options[index];
			if (exposure[model] <= 0) {
				continue;
			}
			int64_t cost = rules->models[model].cost;
			int64_t price = most_of(cost - mining[slot], mining[slot] ? cost / 2 + 1 : 1);
			int64_t gain = most_of(plus(times(worths[model], exposure[model]), replaced), 0);
			int64_t value = whim ? between(player, 0, 999) : times(gain, player->slot_tastes[slot]) / price;
			if (value > best_value) {
				best_value = value;
				best = (Move){ .slot = slot, .model = model };
			}
		}
	}
	return best;
}

static void buy(Player *player, int slot, int model) {
	const Rules *rules = &player->game.board->rules;
	const int *exposure = &player->exposure[slot * rules->model_count];
	int standing = player->game.towers[slot];
	for (int kind = 0; kind < rules->kind_count; kind++) {
		player->capacity[kind] += punch(rules, kind, model) * exposure[model];
		player->capacity[kind] -= standing == NONE ? 0 : punch(rules, kind, standing) * exposure[standing];
	}
	player->spent += rules->models[model].cost;
	player->slowing_towers += standing == NONE && rules->models[model].slow_percent > 0;
	game_place(&player->game, slot, model);
}

static void shop(Player *player) {
	Game *game = &player->game;
	int64_t budget = game->gold - (game->gold + player->spent) * player->idle_percent / 100;
	if (player->spent == 0) {
		budget = most_of(budget, least_of(player->cheapest, game->gold));
	}
	if (budget >= player->cheapest) {
		foresee(player);
	}
	while (budget >= player->cheapest) {
		Move purchase = choose(player, budget, between(player, 0, 99) < player->whim);
		if (purchase.slot == NONE) {
			return;
		}
		budget -= game->board->rules.models[purchase.model].cost;
		buy(player, (int)purchase.slot, (int)purchase.model);
	}
}

static void sit_down(Player *player, Reader *in) {
	const Board *board = player->game.board;
	player->foresight = take_within(in, 0, MOST_WAVES);
	player->bias = take_within(in, 0, 100);
	player->whim = take_within(in, 0, 100);
	int64_t least_idle = take_within(in, 0, 100), most_idle = take_within(in, least_idle, 100);
	player->dice = (uint32_t)take(in);
	player->idle_percent = between(player, least_idle, most_idle);
	player->spent = player->slowing_towers = 0;
	memset(player->capacity, 0, sizeof player->capacity);
	for (int slot = 0; slot < board->slot_count; slot++) {
		player->slot_tastes[slot] = between(player, 100 - player->bias, 100 + player->bias);
	}
	for (int model = 0; model < board->rules.model_count; model++) {
		int64_t taste = between(player, 100 - player->bias, 100 + player->bias);
		bool is_upgrade = model > 0 && player->upgrades[model - 1] == model;
		player->model_tastes[model] = is_upgrade ? player->model_tastes[model - 1] : taste;
	}
	game_restart(&player->game);
}

void panel_1_play(Board *board, Reader *in, Writer *out) {
	Player player;
	player.dice = 0;
	Game best, *game = &player.game;
	game_open(game, board);
	game_open(&best, board);
	best.lives = -1;
	appraise(&player, board);
	while (in->at < in->end && !in->failed) {
		sit_down(&player, in);
		while (!game_is_over(game)) {
			shop(&player);
			game_start_wave(game);
			game_advance(game, NEVER, NEVER);
		}
		game_save(game, out);
		if (game->lives > best.lives) {
			game_swap(game, &best);
		}
	}
	game_put_moves(&best, out);
	put(out, player.dice);
	game_close(game);
	game_close(&best);
	free(player.exposure);
}
