#include "appraisal.h"

#include <math.h>

/* Each wave further on counts this much less. */
#define DISCOUNT 0.7
/* The smaller this is, the more a player minds the threat that it is weakest against. */
#define EASE 0.6
/* Towers this far apart no longer share enemies. */
#define NEIGHBOURHOOD 4.5
#define MENDING_SECONDS 4
/* A second tower that adds more than this share of the first one's work counts in full. */
#define STACKS 0.93
/* An enemy that is held is not yet dead. */
#define HELD_WORTH 0.4

/* A tower, or a slot that could take one, with what its neighbours give it. */
typedef struct {
	int slot, model, far;
	double boost, sight;
	/* How many neighbours have effects that do not stack. */
	double rivals;
	/* By threat: the rate of the neighbours' fire, and the seconds by which they delay an enemy. */
	double fire[MOST_THREATS], lag[MOST_THREATS];
	/* By threat, for the tower that stands there: its rate, its delay, and the share that it kills of what it sees. */
	double rate[MOST_THREATS], delay[MOST_THREATS], kills[MOST_THREATS];
} Site;

static inline double lesser(double a, double b) {
	return a < b ? a : b;
}

static inline double greater(double a, double b) {
	return a > b ? a : b;
}

static int64_t all_bounty(const Rules *rules, int64_t index) {
	const Kind *kind = &rules->kinds[index];
	return kind->bounty + (kind->children ? kind->children * all_bounty(rules, kind->child) : 0);
}

static double all_health(const Rules *rules, int64_t index, double health, double scale) {
	const Kind *kind = &rules->kinds[index];
	double own = health + (double)kind->shield * scale;
	own += lesser((double)(kind->regen + kind->shield_regen) * 1000 * MENDING_SECONDS, own);
	own += lesser((double)kind->heal * 1000 * MENDING_SECONDS / (double)kind->heal_every, own);
	if (!kind->children) {
		return own;
	}
	double of_child = (double)rules->kinds[kind->child].health * scale;
	return own + (double)kind->children * all_health(rules, kind->child, of_child, scale);
}

static void forget(Outlook **outlook) {
	free(*outlook ? (*outlook)->matches : NULL);
	free(*outlook);
	*outlook = NULL;
}

void appraisal_reread(Appraisal *appraisal, int wave) {
	const Board *board = appraisal->board;
	appraisal->bounties[wave] = appraisal->sizes[wave] = 0;
	for (int index = board->first_groups[wave]; index < board->first_groups[wave + 1]; index++) {
		int64_t bounty = board->groups[index].count * all_bounty(&board->rules, board->groups[index].kind);
		appraisal->bounties[wave] = least_of(appraisal->bounties[wave] + bounty, MOST_GOLD);
		appraisal->sizes[wave] += board->groups[index].count;
	}
	for (int ahead = 0; ahead < MOST_FORESIGHT && ahead <= wave; ahead++) {
		for (int far = ahead; far < MOST_FORESIGHT; far++) {
			forget(&appraisal->outlooks[wave - ahead][far]);
		}
	}
}

Appraisal *appraisal_new(Board *board) {
	const Rules *rules = &board->rules;
	Appraisal *appraisal = zeros(0, sizeof(Appraisal));
	appraisal->board = board;
	int steps[MOST_SLOTS];
	for (int slot = 0; slot < board->slot_count; slot++) {
		int total = 0;
		for (int model = 0; model < rules->model_count; model++) {
			const Model *arms = &rules->models[model];
			if (arms->parent == NONE && board->allows[model]) {
				total +=
					board_cover(board, slot, model)->steps + (arms->income + arms->boost_damage + arms->boost_rate > 0);
			}
		}
		if (total == 0) {
			continue;
		}
		int at = appraisal->slot_count++;
		for (; at > 0 && steps[at - 1] < total; at--) {
			steps[at] = steps[at - 1];
			appraisal->ranked[at] = appraisal->ranked[at - 1];
		}
		steps[at] = total;
		appraisal->ranked[at] = slot;
	}
	for (int wave = 0; wave < board->wave_count; wave++) {
		appraisal_reread(appraisal, wave);
	}
	return appraisal;
}

void appraisal_free(Appraisal *appraisal) {
	if (!appraisal) {
		return;
	}
	for (int kind = 0; kind < MOST_KINDS; kind++) {
		free(appraisal->effects[kind]);
	}
	for (int wave = 0; wave < appraisal->board->wave_count; wave++) {
		for (int far = 0; far < MOST_FORESIGHT; far++) {
			forget(&appraisal->outlooks[wave][far]);
		}
	}
	free(appraisal->offers);
	free(appraisal);
}

double bounty_to_come(const Appraisal *appraisal, const Game *game) {
	int wave = game_wave_at_hand(game);
	double left = game->is_fighting ? (double)(game->battle.alive - game->battle.spawned) : 0;
	return (double)appraisal->bounties[wave] * lesser(1 + left / greater((double)appraisal->sizes[wave], 1), 1);
}

/* A full outlook keeps the weightiest, and folds a later threat into an earlier one like it. */
static void add_threat(Outlook *outlook, Threat threat) {
	Threat *lightest = outlook->threats;
	for (Threat *known = outlook->threats; known < outlook->threats + outlook->count; known++) {
		bool is_alike = known->kind == threat.kind && known->road == threat.road;
		if (is_alike && known->ahead == threat.ahead) {
			known->health =
				(known->health * known->count + threat.health * threat.count) / (known->count + threat.count);
			known->count += threat.count;
		}
		if (is_alike && (known->ahead == threat.ahead || outlook->count == MOST_THREATS)) {
			known->weight += threat.weight;
			return;
		}
		lightest = known->weight < lightest->weight ? known : lightest;
	}
	if (outlook->count < MOST_THREATS) {
		outlook->threats[outlook->count++] = threat;
	} else if (threat.weight > lightest->weight) {
		*lightest = threat;
	}
}

static void add_group(const Board *board, Outlook *outlook, const Group *group, int ahead, double discount) {
	const Kind *kind = &board->rules.kinds[group->kind];
	int64_t roads = group->road ? 1 : board->road_count;
	for (int road = 0; road < board->road_count; road++) {
		if (!group->road || group->road == road + 1) {
			double count = greater((double)group->count / (double)roads, 1);
			Threat threat = {
				.kind = (int)group->kind,
				.road = road,
				.ahead = ahead,
				.count = count,
				.gap = (double)(group->gap * roads) / 1000,
				.pace = seconds_for_a_step(kind),
				.health =
					all_health(&board->rules, group->kind, (double)group->health, (double)group->scale / UNSCALED),
				.weight = discount * (lesser(count * (double)kind->lives, (double)board->lives) + 0.1),
			};
			add_threat(outlook, threat);
		}
	}
}

static Match match(Appraisal *appraisal, int model, const Threat *threat) {
	const Rules *rules = &appraisal->board->rules;
	Effect **effects = &appraisal->effects[threat->kind];
	if (!*effects) {
		*effects = zeros((size_t)rules->model_count, sizeof(Effect));
		for (int each = 0; each < rules->model_count; each++) {
			(*effects)[each] = trial(rules, each, threat->kind);
		}
	}
	Effect effect = (*effects)[model];
	double crowded = lesser((threat->count - 1) / (TRIAL_CROWD - 1), 1);
	double rate = effect.alone + (effect.crowd - effect.alone) * crowded;
	if (appraisal->minds_density && rules->models[model].splash > 0) {
		double denser = (double)rules->kinds[threat->kind].gap / 1000 / greater(threat->gap, 0.01);
		double more = (rate - effect.alone) * denser * (1 + 0.4 * (1 - lesser(TRIAL_CROWD / threat->count, 1)));
		rate = lesser(effect.alone + more, greater(rate, effect.alone * threat->count / 2));
	}
	double second = effect.second_alone + (effect.second_in_crowd - effect.second_alone) * crowded;
	/* On average half of the last blow is wasted. */
	double waste = (double)rules->hits[model * rules->kind_count + threat->kind].blow / 2;
	return (Match){ rate / (threat->count * (threat->health + waste)), effect.delay, second > STACKS ? 1 : second };
}

static const Outlook *outlook_for(Appraisal *appraisal, int wave, int foresight) {
	const Board *board = appraisal->board;
	if (appraisal->outlooks[wave][foresight - 1]) {
		return appraisal->outlooks[wave][foresight - 1];
	}
	Outlook *outlook = appraisal->outlooks[wave][foresight - 1] = zeros(0, sizeof(Outlook));
	double discount = 1, total = 0;
	for (int ahead = 0; ahead < foresight && wave + ahead < board->wave_count; ahead++, discount *= DISCOUNT) {
		for (int index = board->first_groups[wave + ahead]; index < board->first_groups[wave + ahead + 1]; index++) {
			add_group(board, outlook, &board->groups[index], ahead, discount);
		}
	}
	outlook->matches = zeros((size_t)board->rules.model_count, sizeof *outlook->matches);
	for (int index = 0; index < outlook->count; index++) {
		total += outlook->threats[index].weight;
	}
	for (int index = 0; index < outlook->count; index++) {
		outlook->threats[index].weight /= total;
		for (int model = 0; model < board->rules.model_count; model++) {
			outlook->matches[model][index] = match(appraisal, model, &outlook->threats[index]);
		}
	}
	return outlook;
}

static inline double boost_of(const Model *model) {
	return (double)(model->boost_damage + model->boost_rate) / WHOLE;
}

/* Roughly the share of a tower's reach that a detector `apart` from it covers. All three are squared. */
static double sight_from(int apart, int detector_far, int own_far) {
	double own = sqrt(own_far + 1.0);
	return lesser(greater((sqrt(detector_far) + 0.8 * own - sqrt(apart)) / (1.6 * own), 0), 1);
}

static inline double seen(const Appraisal *appraisal, int threat, double sight) {
	return appraisal->board->rules.kinds[appraisal->outlook->threats[threat].kind].hidden ? sight : 1;
}

/* What the towers give to `site` by standing there, and then by their fire. */
static void gather_support(const Appraisal *appraisal, Site *site, const Site *towers, int count) {
	const Board *board = appraisal->board;
	site->boost = 1;
	site->sight = 0;
	for (const Site *other = towers; other < towers + count; other++) {
		const Model *model = &board->rules.models[other->model];
		int apart = distance(board->slots[site->slot], board->slots[other->slot]);
		if (other->slot != site->slot) {
			site->boost += apart <= other->far ? boost_of(model) : 0;
			site->sight = model->detects ? greater(site->sight, sight_from(apart, other->far, site->far)) : site->sight;
		}
	}
}

static void gather_fire(const Appraisal *appraisal, Site *site, const Site *towers, int count) {
	const Place *slots = appraisal->board->slots;
	memset(site->fire, 0, sizeof site->fire);
	memset(site->lag, 0, sizeof site->lag);
	site->rivals = 0;
	for (const Site *other = towers; other < towers + count; other++) {
		int apart = distance(slots[site->slot], slots[other->slot]);
		if (other->slot != site->slot && apart < NEIGHBOURHOOD * NEIGHBOURHOOD) {
			double nearness = 1 - sqrt(apart) / NEIGHBOURHOOD;
			site->rivals += appraisal->outlook->matches[other->model][0].second < 1 ? 1.5 * nearness : 0;
			for (int index = 0; index < appraisal->outlook->count; index++) {
				site->fire[index] += nearness * other->rate[index];
				site->lag[index] += nearness * other->delay[index];
			}
		}
	}
}

/* The share of a threat that soldiers can hold: the rest walks by while they are busy. */
static double most_held(const Appraisal *appraisal, int model, const Threat *threat, double fire) {
	const Rules *rules = &appraisal->board->rules;
	const Model *arms = &rules->models[model];
	double blow = (double)rules->hits[model * rules->kind_count + threat->kind].blow;
	double own = (double)arms->blockers * blow * 1000 * FINE / (double)arms->reload / threat->health;
	double freed = (threat->count - 1) * threat->gap * (own + fire * threat->count / 2);
	return lesser(((double)arms->blockers + freed) / threat->count, 1) * HELD_WORTH;
}

/* The share of each threat that `model` accounts for on `site`: by its own fire, and by holding enemies for others'. */
static inline void find_own_part(const Appraisal *appraisal, const Site *site, int model, double *kills, double *part) {
	const Outlook *outlook = appraisal->outlook;
	const Cover *cover = board_cover(appraisal->board, site->slot, model);
	double sight = appraisal->board->rules.models[model].detects ? 1 : site->sight;
	for (int index = 0; index < outlook->count; index++) {
		const Threat *threat = &outlook->threats[index];
		Match own = outlook->matches[model][index];
		double in_reach = cover->by_road[threat->road] * threat->pace;
		double busy = busy_seconds(in_reach, threat->count, threat->gap) + lesser(site->lag[index], 2 * in_reach);
		double held = own.delay * in_reach;
		kills[index] = own.rate * busy * site->boost;
		if (own.second < 1) {
			/* Towers that stand share what is lost between them. A new one bears all of its own. */
			kills[index] /= 1 + (1 / own.second - 1) * site->rivals * (site->model == NONE ? 1 : 0.5);
		}
		part[index] = kills[index];
		if (held > 0) {
			/* Delays of one kind do not add up. */
			part[index] += lesser(held, 8) * site->fire[index] * held / (held + 2 * site->lag[index]);
		}
		if (appraisal->board->rules.models[model].blockers) {
			kills[index] = lesser(kills[index], most_held(appraisal, model, threat, 0));
			part[index] = lesser(part[index], most_held(appraisal, model, threat, site->fire[index]));
		}
		part[index] *= seen(appraisal, index, sight);
	}
}

/* Adds what `model` on `site` would do for the other towers by its boosts and its sight. */
static void add_support(const Appraisal *appraisal, const Site *site, int model, const Site *towers, int count,
						double *part) {
	Board *board = appraisal->board;
	const Model *arms = &board->rules.models[model];
	int far = board_cover(board, site->slot, model)->far;
	for (const Site *other = towers; (arms->detects || boost_of(arms) > 0) && other < towers + count; other++) {
		int apart = distance(board->slots[site->slot], board->slots[other->slot]);
		double had = board->rules.models[other->model].detects ? 1 : other->sight;
		double sight = arms->detects ? greater(had, sight_from(apart, far, other->far)) : had;
		double boost = 1 + (apart <= far ? boost_of(arms) / other->boost : 0);
		for (int index = 0; other->slot != site->slot && index < appraisal->outlook->count; index++) {
			part[index] += other->kills[index] * (boost * seen(appraisal, index, sight) - seen(appraisal, index, had));
		}
	}
}

static double mining_at(const Game *game, int slot) {
	double income = 0;
	for (int resource = 0; game->towers[slot] == NONE && resource < game->board->resource_count; resource++) {
		if (touches(game->board->slots[slot], game->board->resources[resource]) && !game_is_mined(game, resource)) {
			income += (double)game->board->rules.economy.resource_income;
		}
	}
	return income;
}

static void add_offers(Appraisal *appraisal, const Game *game, const Site *site, const Site *towers, int count) {
	const Rules *rules = &appraisal->board->rules;
	const Outlook *outlook = appraisal->outlook;
	double kills[MOST_THREATS], part[MOST_THREATS], had[MOST_THREATS] = { 0 }, income = mining_at(game, site->slot);
	if (site->model != NONE) {
		find_own_part(appraisal, site, site->model, kills, had);
		add_support(appraisal, site, site->model, towers, count, had);
		income -= (double)rules->models[site->model].income;
	}
	for (int model = site->model + 1; model < rules->model_count; model++) {
		const Model *arms = &rules->models[model];
		if (arms->parent != site->model || !game_may_place(game, site->slot, model)) {
			continue;
		}
		find_own_part(appraisal, site, model, kills, part);
		add_support(appraisal, site, model, towers, count, part);
		appraisal->offers = grown(appraisal->offers, &appraisal->offer_room, appraisal->offer_count + 1, sizeof(Offer));
		Offer *offer = &appraisal->offers[appraisal->offer_count++];
		*offer = (Offer){ .slot = site->slot, .model = model, .income = income + (double)arms->income };
		for (int index = 0; index < outlook->count; index++) {
			double before = appraisal->capacity[index] + EASE, gain = greater(part[index] - had[index], -before / 2);
			offer->gains[index] = (float)lesser(gain, 1e6);
			offer->value += outlook->threats[index].weight * gain / (before * (before + gain));
		}
		offer->value /= (double)most_of(arms->cost, 1);
	}
}

/* Income is worth what it will buy, if there are waves left to earn it in and the present one is safe. */
static void value_income(Appraisal *appraisal, const Game *game, int foresight) {
	double best = 0, safety = 1;
	double waves = lesser(game->board->wave_count - game_wave_at_hand(game) - 1, 3 * foresight - 2);
	for (int index = 0; index < appraisal->outlook->count; index++) {
		safety =
			appraisal->outlook->threats[index].ahead ? safety : lesser(safety, appraisal->capacity[index] / 1.5 + 0.3);
	}
	for (size_t index = 0; index < appraisal->offer_count; index++) {
		best = greater(best, appraisal->offers[index].value);
	}
	for (size_t index = 0; index < appraisal->offer_count; index++) {
		Offer *offer = &appraisal->offers[index];
		if (offer->income != 0) {
			double cost = (double)most_of(game->board->rules.models[offer->model].cost, 1);
			offer->value += best * offer->income * waves * 0.6 * safety / cost;
		}
	}
}

/* Fills `towers` and the appraisal's `capacity`, and returns how many towers there are. */
static int survey_towers(Appraisal *appraisal, const Game *game, int foresight, Site *towers) {
	Board *board = appraisal->board;
	const Outlook *outlook = appraisal->outlook = outlook_for(appraisal, game_wave_at_hand(game), foresight);
	int count = 0;
	for (int slot = 0; slot < board->slot_count && count < MOST_MANAGED; slot++) {
		if (game->towers[slot] != NONE) {
			towers[count].slot = slot;
			towers[count].model = game->towers[slot];
			towers[count++].far = board_cover(board, slot, game->towers[slot])->far;
		}
	}
	for (Site *site = towers; site < towers + count; site++) {
		const Cover *cover = board_cover(board, site->slot, site->model);
		gather_support(appraisal, site, towers, count);
		for (int index = 0; index < outlook->count; index++) {
			Match own = outlook->matches[site->model][index];
			double in_reach = cover->by_road[outlook->threats[index].road] * outlook->threats[index].pace;
			double sees = seen(appraisal, index, board->rules.models[site->model].detects ? 1 : site->sight);
			site->rate[index] = in_reach > 0 ? own.rate * site->boost * sees : 0;
			site->delay[index] = own.delay * in_reach * sees;
		}
	}
	memset(appraisal->capacity, 0, sizeof appraisal->capacity);
	for (Site *site = towers; site < towers + count; site++) {
		double part[MOST_THREATS], sight = board->rules.models[site->model].detects ? 1 : site->sight;
		gather_fire(appraisal, site, towers, count);
		find_own_part(appraisal, site, site->model, site->kills, part);
		for (int index = 0; index < outlook->count; index++) {
			appraisal->capacity[index] += site->kills[index] * seen(appraisal, index, sight);
		}
	}
	return count;
}

void appraise_capacity(Appraisal *appraisal, const Game *game) {
	Site towers[MOST_MANAGED];
	survey_towers(appraisal, game, 1, towers);
}

void appraise(Appraisal *appraisal, const Game *game, int foresight) {
	Board *board = appraisal->board;
	Site towers[MOST_MANAGED], free_slot = { .model = NONE, .far = 6 };
	int count = survey_towers(appraisal, game, foresight, towers);
	appraisal->offer_count = 0;
	for (const Site *site = towers; site < towers + count; site++) {
		add_offers(appraisal, game, site, towers, count);
	}
	bool has_room = game->built < least_of(MOST_MANAGED, board->rules.economy.max_towers);
	for (int rank = 0, viewed = 0; has_room && rank < appraisal->slot_count && viewed < SLOTS_IN_VIEW; rank++) {
		if (game->towers[free_slot.slot = appraisal->ranked[rank]] == NONE) {
			viewed++;
			gather_support(appraisal, &free_slot, towers, count);
			gather_fire(appraisal, &free_slot, towers, count);
			add_offers(appraisal, game, &free_slot, towers, count);
		}
	}
	value_income(appraisal, game, foresight);
	board->work += (int64_t)appraisal->offer_count * appraisal->outlook->count + (count + SLOTS_IN_VIEW) * count;
}
