#include "observation_1.h"

#include <math.h>

#define LIMIT 8.0
#define GROUPS 6
#define ECONOMY_SIZE 12
#define WAVE_SIZE 14
#define MOVE_SIZE 6
#define SLOT_SIZE 11
#define OPTION_SIZE (GROUPS + 9)
#define NEIGHBOURHOOD 5.0

enum { BUILD, UPGRADE, SELL, WAVE };

static inline double lesser(double a, double b) {
	return a < b ? a : b;
}

static inline double greater(double a, double b) {
	return a > b ? a : b;
}

static inline double logarithm(double value, double usual) {
	return greater(lesser(log((value + usual / 8) / usual), LIMIT), -LIMIT);
}

static void write_row(float *row, const double *figures, size_t bytes) {
	for (size_t index = 0; index < bytes / sizeof *figures; index++) {
		row[index] = (float)figures[index];
	}
}

static bool has_upgrade(const Rules *rules, int model) {
	return model + 1 < rules->model_count && rules->models[model + 1].parent == model;
}

int choices_1(const Rules *rules) {
	int choices = 2;
	for (int model = 0; model < rules->model_count; model++) {
		choices += rules->models[model].parent == NONE;
	}
	return choices;
}

Move move_1(const Game *game, int action) {
	const Rules *rules = &game->board->rules;
	int choices = choices_1(rules), slot = (action - 1) / choices, choice = (action - 1) % choices, model = NONE;
	if (action == 0 || choice == choices - 1) {
		return (Move){ game->tick, action ? slot : NONE, NONE };
	}
	while (choice < choices - 2 && choice >= 0) {
		choice -= rules->models[++model].parent == NONE;
	}
	return (Move){ game->tick, slot, model == NONE ? game->towers[slot] + 1 : model };
}

int mask_1(const Game *game, const Recall *recall, uint8_t *mask) {
	const Rules *rules = &game->board->rules;
	int choices = choices_1(rules), legal = 1;
	bool may_sell = recall->count == 0 || recall->moves[0].model == NONE;
	memset(mask, 0, (size_t)(1 + game->board->slot_count * choices));
	mask[0] = 1;
	for (int slot = 0; slot < game->board->slot_count && !game_is_over(game); slot++) {
		uint8_t *own = mask + 1 + slot * choices;
		int standing = game->towers[slot];
		if (standing != NONE) {
			legal += own[choices - 2] = has_upgrade(rules, standing) && rules->models[standing + 1].cost <= game->gold;
			legal += own[choices - 1] = may_sell;
			continue;
		}
		for (int model = 0; model < rules->model_count; model++) {
			if (rules->models[model].parent == NONE) {
				legal += *own++ = rules->models[model].cost <= game->gold && game_may_place(game, slot, model);
			}
		}
	}
	return legal;
}

static double kill_share(const Board *board, int model, const Cover *cover, const Group *group) {
	const Rules *rules = &board->rules;
	const Model *arms = &rules->models[model];
	const Kind *kind = &rules->kinds[group->kind];
	int64_t damage = rules->hits[model * rules->kind_count + group->kind].rough_damage;
	int taken = group->road ? 1 : board->road_count, roads = 0, cells = 0;
	for (const int *steps = cover->by_road + most_of(group->road - 1, 0), *end = steps + taken; steps < end; steps++) {
		roads += *steps > 0;
		cells += *steps;
	}
	if (damage == 0 || roads == 0) {
		return 0;
	}
	double count = (double)group->count, cells_per_tick = (double)kind->rough_speed / 1000;
	double in_reach = (double)cells / roads / cells_per_tick, passing = (double)roads / taken;
	double followers = greater(count * passing - 1, 0), gap = kind->rough_gap / passing;
	double shots = (in_reach + followers * lesser(in_reach, gap)) / (double)arms->rough_reload + 0.5;
	double splashed = lesser(0.12 * sqrt((double)arms->rough_splash) / (gap * cells_per_tick), followers);
	double needed = (double)(group->health / POINT) / (double)damage;
	return lesser(shots * (1 + splashed) * 2 / (needed + ceil(needed)) / count, LIMIT);
}

static int groups_in_view(const Game *game) {
	const int *firsts = game->board->first_groups;
	return (int)least_of(firsts[game->board->wave_count] - firsts[game->wave], GROUPS);
}

/* The row for buying `model`: what it would kill of each coming group, and its figures. */
static void describe_stand(const Game *game, int slot, int model, float *row) {
	Board *board = game->board;
	const Model *arms = &board->rules.models[model];
	const Cover *cover = board_cover(board, slot, model);
	int unreached = 0;
	for (int road = 0; road < board->road_count; road++) {
		unreached += cover->by_road[road] == 0;
	}
	for (int index = 0, count = groups_in_view(game); index < count; index++) {
		row[index] = (float)kill_share(board, model, cover, &board->groups[board->first_groups[game->wave] + index]);
	}
	double figures[] = {
		lesser((double)arms->cost / 100, LIMIT),
		arms->parent == NONE,
		0,
		!has_upgrade(&board->rules, model),
		(double)arms->slow_percent / 50,
		lesser(sqrt((double)arms->rough_splash) / 15, LIMIT),
		logarithm((double)arms->rough_reload, 12),
		logarithm((double)cover->steps / board->road_count, 8),
		(double)unreached / board->road_count,
	};
	write_row(row + GROUPS, figures, sizeof figures);
}

/* It adds what the tower that stands there kills to `capacities`. */
static void describe_options(const Game *game, int slot, int choices, float *rows, float *capacities) {
	const Rules *rules = &game->board->rules;
	int standing = game->towers[slot];
	if (standing == NONE) {
		for (int model = 0; model < rules->model_count; model++) {
			if (rules->models[model].parent == NONE) {
				describe_stand(game, slot, model, rows);
				rows += OPTION_SIZE;
			}
		}
		return;
	}
	float *upgrade = rows + (choices - 2) * OPTION_SIZE, *sale = upgrade + OPTION_SIZE;
	describe_stand(game, slot, standing, sale);
	if (has_upgrade(rules, standing)) {
		describe_stand(game, slot, standing + 1, upgrade);
	}
	for (int index = 0; index < GROUPS; index++) {
		upgrade[index] -= has_upgrade(rules, standing) ? sale[index] : 0;
		capacities[index] += sale[index];
		sale[index] = 0 - sale[index];
	}
	double refund = (double)share_of(rules->models[standing].invested, rules->economy.sell_share);
	double figures[] = { lesser(refund / 100, LIMIT), 0, 1 };
	write_row(sale + GROUPS, figures, sizeof figures);
}

/* Returns the road that is least guarded. */
static int describe_economy(const Game *game, float *row) {
	Board *board = game->board;
	double guards[MOST_ROADS] = { 0 }, most = 0, waves_left = board->wave_count - game->wave;
	int weakest = 0;
	for (int road = 0; road < board->road_count; road++) {
		for (int slot = 0; slot < board->slot_count; slot++) {
			int model = game->towers[slot];
			if (model != NONE) {
				int steps = board_cover(board, slot, model)->by_road[road];
				guards[road] += (double)(steps * board->rules.models[model].invested);
			}
		}
		weakest = guards[road] < guards[weakest] ? road : weakest;
		most = greater(most, guards[road]);
	}
	double figures[ECONOMY_SIZE] = {
		logarithm((double)game->gold, 80),
		lesser((double)game->gold / 50, 4),
		logarithm((double)game->lives, 15),
		(double)game->lives / (double)board->lives,
		lesser(waves_left / 4, 2),
		waves_left == 1,
		lesser((double)(least_of(board->rules.economy.max_towers, board->slot_count) - game->built) / 4, 2),
		lesser(game->built / 4.0, 3),
		logarithm((double)game_income(game), 40),
		board->road_count - 1,
		(guards[weakest] + 1) / (most + 1),
		logarithm(guards[weakest], 2000),
	};
	write_row(row, figures, sizeof figures);
	return weakest;
}

static void describe_waves(const Game *game, const float *capacities, float *rows) {
	const Board *board = game->board;
	const int *firsts = board->first_groups;
	for (int index = 0, wave = game->wave, count = groups_in_view(game); index < count; index++) {
		int at = firsts[game->wave] + index;
		while (at >= firsts[wave + 1]) {
			wave++;
		}
		const Group *group = &board->groups[at];
		const Kind *kind = &board->rules.kinds[group->kind];
		double figures[WAVE_SIZE] = {
			1,
			lesser(capacities[index], LIMIT),
			logarithm(capacities[index], 1) * 0.75,
			wave == game->wave,
			(wave - game->wave) / 2.0,
			wave == board->wave_count - 1,
			lesser(firsts[wave + 1] - firsts[wave] - 1, 2),
			logarithm((double)group->count, 8),
			logarithm((double)(group->health / POINT), 100),
			logarithm((double)kind->rough_speed, 160),
			lesser((double)kind->rough_armour / 6, LIMIT),
			(double)kind->flying,
			logarithm((double)group->count * (double)kind->lives / (double)board->lives, 0.5),
			logarithm((double)(group->count * kind->bounty), 35),
		};
		write_row(rows + index * WAVE_SIZE, figures, sizeof figures);
	}
}

static void describe_history(const Game *game, const Recall *recall, float *row) {
	const Model *models = game->board->rules.models;
	int wave = game->wave;
	for (const Move *move = recall->moves; move < recall->moves + recall->count; move++, row += MOVE_SIZE) {
		if (move->slot == NONE) {
			row[WAVE] = 1;
			row[4] = wave ? (float)(-(double)game->losses[--wave] / (double)game->board->lives) : 0;
			continue;
		}
		int standing = game->towers[move->slot];
		row[move->model == NONE ? SELL : models[move->model].parent == NONE ? BUILD : UPGRADE] = 1;
		row[5] = standing == NONE ? 0 : (float)lesser((double)models[standing].invested / 100, LIMIT);
	}
}

static void describe_site(Board *board, int slot, int weakest, float *row) {
	const Cover *cover = board_cover(board, slot, 0);
	int road = 0;
	for (int other = 1; other < board->road_count; other++) {
		road = cover->by_road[other] > cover->by_road[road] ? other : road;
	}
	int start = board->road_starts[road], entry = board_entries(board, slot, 0)[start];
	double figures[] = {
		1,
		logarithm((double)cover->steps / board->road_count, 5),
		entry == NONE ? 1 : (double)(entry - start) / (board->road_starts[road + 1] - start) * 2 - 1,
		board->heights[slot] / 2.0,
		lesser(cover->by_road[weakest] / 6.0, LIMIT),
	};
	write_row(row, figures, sizeof figures);
}

static void add_within_limit(float *figure, double amount) {
	*figure = (float)lesser(*figure + amount, LIMIT);
}

static void describe_slots(const Game *game, int weakest, float *rows) {
	Board *board = game->board;
	for (int slot = 0; slot < board->slot_count; slot++) {
		describe_site(board, slot, weakest, rows + slot * SLOT_SIZE);
		if (game->towers[slot] == NONE) {
			continue;
		}
		const Model *model = &board->rules.models[game->towers[slot]];
		double worth = (double)model->invested / 100, slowing = (double)model->slow_percent / 50;
		rows[slot * SLOT_SIZE + 5] = (float)lesser(worth, LIMIT);
		rows[slot * SLOT_SIZE + 6] = (float)slowing;
		for (int other = 0; other < board->slot_count; other++) {
			double apart = sqrtf((float)distance(board->slots[slot], board->slots[other]));
			if (other != slot && apart < NEIGHBOURHOOD) {
				double amount = (1 - apart / NEIGHBOURHOOD) * (slowing > 0 ? slowing : worth);
				add_within_limit(&rows[other * SLOT_SIZE + 7 + (slowing > 0)], amount);
			}
		}
	}
	double waves = greater(lesser(board->wave_count - game->wave - 1, 6), 0);
	double pay = waves * (double)board->rules.economy.resource_income / 50;
	for (int resource = 0; resource < board->resource_count; resource++) {
		bool is_mined = game_is_mined(game, resource);
		for (int slot = 0; slot < board->slot_count; slot++) {
			if (touches(board->slots[slot], board->resources[resource])) {
				add_within_limit(&rows[slot * SLOT_SIZE + 9 + is_mined], pay);
			}
		}
	}
}

void observe_1(const Game *game, const Recall *recall, int slots, Writer *out) {
	int choices = choices_1(&game->board->rules);
	size_t count = ECONOMY_SIZE + GROUPS * WAVE_SIZE + RECALLED_MOVES * MOVE_SIZE +
				   (size_t)slots * (size_t)(SLOT_SIZE + choices * OPTION_SIZE);
	float *economy = zeros(count, sizeof(float)), *waves = economy + ECONOMY_SIZE,
		  *history = waves + GROUPS * WAVE_SIZE;
	float *sites = history + RECALLED_MOVES * MOVE_SIZE, *options = sites + slots * SLOT_SIZE;
	float capacities[GROUPS] = { 0 };
	for (int slot = 0; slot < game->board->slot_count; slot++) {
		describe_options(game, slot, choices, options + slot * choices * OPTION_SIZE, capacities);
	}
	describe_slots(game, describe_economy(game, economy), sites);
	describe_waves(game, capacities, waves);
	describe_history(game, recall, history);
	put_all(out, economy, count * sizeof(float));
	free(economy);
}
