#include "observation.h"

#include <math.h>

#define LIMIT 8
#define FORESIGHT 3

static float bounded(double value) {
	return (float)fmax(fmin(value, LIMIT), -LIMIT);
}

static float logarithm(double ratio) {
	return bounded(log(fmax(ratio, 0) + 0.05));
}

/* Its place among the first models, or among the upgrades of its parent. */
static int choice_of(const Rules *rules, int model) {
	int choice = 0;
	for (int other = 0; other < model; other++) {
		choice += rules->models[other].parent == rules->models[model].parent;
	}
	return choice;
}

Market survey_market(Appraisal *appraisal, const Game *game) {
	const Rules *rules = &game->board->rules;
	Market market = { .usual_cost = 1, .best = 1e-30, .next_price = NEVER };
	if (game_is_over(game)) {
		return market;
	}
	appraise(appraisal, game, FORESIGHT + game->is_fighting);
	double soon = (double)game->gold + 0.5 * bounty_to_come(appraisal, game);
	for (int model = 0; model < rules->model_count; model++) {
		market.usual_cost += (double)rules->models[model].cost / rules->model_count;
	}
	for (size_t index = 0; index < appraisal->offer_count; index++) {
		const Offer *offer = &appraisal->offers[index];
		int64_t cost = rules->models[offer->model].cost;
		market.best = fmax(market.best, offer->value);
		if (cost <= game->gold) {
			market.affordable++;
			market.best_affordable = fmax(market.best_affordable, offer->value);
		} else {
			market.next_price = least_of(market.next_price, cost);
			market.best_soon = (double)cost <= soon ? fmax(market.best_soon, offer->value) : market.best_soon;
		}
	}
	return market;
}

static void describe_game(const Appraisal *appraisal, const Game *game, const Market *market, float *row) {
	const Board *board = game->board;
	const Battle *battle = &game->battle;
	int wave = game_wave_at_hand(game);
	double foremost = 0;
	for (int index = 0; game->is_fighting && index < battle->alive; index++) {
		const Enemy *enemy = &battle->enemies[index];
		double start = (double)(board->road_starts[enemy->road] * CELL);
		foremost = fmax(foremost, ((double)position_at(enemy, battle->now) - start) / ((double)enemy->goal - start));
	}
	float figures[ECONOMY_SIZE + HISTORY_SIZE] = {
		bounded((double)game->gold / market->usual_cost),
		logarithm(bounty_to_come(appraisal, game) / market->usual_cost),
		logarithm((double)game_income(game) / market->usual_cost),
		logarithm((double)game->lives / 15),
		(float)game->lives / (float)board->lives,
		bounded((board->wave_count - wave) / 4.0),
		bounded(game->built / 4.0),
		game->built == 0,
		market->affordable > 0,
		bounded(market->best_affordable / market->best),
		bounded(market->best_soon / market->best),
		bounded(4 * (market->best_soon - market->best_affordable) / market->best),
		game->is_fighting,
		(float)foremost,
		(float)game->losses[wave] / (float)board->lives,
		wave ? (float)game->losses[wave - 1] / (float)board->lives : 0,
	};
	memcpy(row, figures, sizeof figures);
}

static void describe_threat(const Appraisal *appraisal, int index, float *row) {
	const Threat *threat = &appraisal->outlook->threats[index];
	const Kind *kind = &appraisal->board->rules.kinds[threat->kind];
	float figures[THREAT_SIZE] = {
		1,
		bounded(appraisal->capacity[index]),
		logarithm(appraisal->capacity[index]),
		(float)(4 * threat->weight),
		(float)threat->ahead / 2,
		logarithm(threat->count / 8),
		logarithm(threat->pace),
		logarithm(threat->gap),
		(float)kind->hidden,
		(float)kind->blockable,
	};
	memcpy(row, figures, sizeof figures);
}

static void describe_offer(const Game *game, const Offer *offer, const Market *market, float *row) {
	const Model *model = &game->board->rules.models[offer->model];
	double share = offer->value / fmax(market->best_affordable, 1e-30);
	for (int index = 0; index < MOST_THREATS; index++) {
		row[index] = bounded(offer->gains[index]);
	}
	float figures[OPTION_SIZE - MOST_THREATS] = {
		bounded(0.2 + (double)model->cost / market->usual_cost),
		model->parent != NONE,
		logarithm(share) * 2,
		bounded(4 * pow(fmin(fmax(share, 0), 1), 4)),
		bounded(4 * pow(fmin(fmax(share, 0), 1), 32)),
		bounded(offer->value / market->best),
		bounded(4 * offer->income / market->usual_cost),
		logarithm(board_cover(game->board, offer->slot, offer->model)->steps / 8.0 / game->board->road_count),
		bounded((double)(model->boost_damage + model->boost_rate) / WHOLE + (double)model->detects),
	};
	memcpy(row + MOST_THREATS, figures, sizeof figures);
}

void observe(const Appraisal *appraisal, const Game *game, const Market *market, int padded, int choices, Writer *out) {
	const Board *board = game->board;
	size_t slots = (size_t)padded, options = slots * (size_t)choices;
	size_t count = ECONOMY_SIZE + HISTORY_SIZE + MOST_THREATS * THREAT_SIZE + slots * SLOT_SIZE + options * OPTION_SIZE;
	uint8_t *mask = zeros(1 + options, 1);
	float *floats = zeros(count, sizeof(float)), *threats = floats + ECONOMY_SIZE + HISTORY_SIZE;
	float *sites = threats + MOST_THREATS * THREAT_SIZE, *offers = sites + slots * SLOT_SIZE;
	mask[0] = 1;
	for (int slot = 0; slot < board->slot_count; slot++) {
		sites[slot * SLOT_SIZE] = 1;
	}
	if (!game_is_over(game)) {
		describe_game(appraisal, game, market, floats);
		for (int index = 0; index < appraisal->outlook->count; index++) {
			describe_threat(appraisal, index, threats + index * THREAT_SIZE);
		}
		for (int rank = 0; rank < appraisal->slot_count; rank++) {
			int slot = appraisal->ranked[rank], model = game->towers[slot];
			sites[slot * SLOT_SIZE + 1] = 1 / (1 + (float)rank / 4);
			sites[slot * SLOT_SIZE + 2] = model != NONE;
			sites[slot * SLOT_SIZE + 3] =
				model == NONE ? 0 : bounded((double)board->rules.models[model].invested / market->usual_cost);
		}
		for (size_t index = 0; index < appraisal->offer_count; index++) {
			const Offer *offer = &appraisal->offers[index];
			int choice = choice_of(&board->rules, offer->model), option = offer->slot * choices + choice;
			if (choice < choices) {
				mask[1 + option] = board->rules.models[offer->model].cost <= game->gold;
				describe_offer(game, offer, market, offers + option * OPTION_SIZE);
			}
		}
	}
	put_all(out, mask, 1 + options);
	put_all(out, floats, count * sizeof(float));
	free(mask);
	free(floats);
}
