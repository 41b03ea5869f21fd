#include "trials.h"

#include "battle.h"

#include <math.h>

#define LONGEST_ROAD 208

Effect trial(const Rules *rules, int model, int kind) {
	Model arms = rules->models[model];
	Kind foe = rules->kinds[kind];
	Hit hit = rules->hits[model * rules->kind_count + kind];
	if (!hit.lands && !arms.blockers) {
		return (Effect){ .second_alone = 1, .second_in_crowd = 1 };
	}
	foe.hidden = foe.children = foe.heal = foe.regen = foe.shield = foe.shield_regen = 0;
	int length = (int)least_of(2 * (arms.reach / WHOLE) + 7, LONGEST_ROAD), heights[2] = { 0 };
	Place route[LONGEST_ROAD], slots[] = { { length / 2, 1 }, { length / 2 + 1, -1 } };
	for (int step = 0; step < length; step++) {
		route[step] = (Place){ step, 0 };
	}
	Cover covers[2] = { 0 };
	Group groups[] = { { .count = 1, .health = MOST_HEALTH },
					   { .count = TRIAL_CROWD, .health = MOST_HEALTH, .gap = foe.gap } };
	Board range = {
		.rules = { { .max_enemies = TRIAL_CROWD }, 1, 1, &arms, &foe, &hit, false, false },
		.road_count = 1,
		.step_count = length,
		.slot_count = 2,
		.road_starts = { 0, length },
		.first_groups = { 0, 1, 2 },
		.route = route,
		.slots = slots,
		.heights = heights,
		.groups = groups,
		.covers = covers,
	};
	double in_reach = board_cover(&range, 0, 0)->by_road[0] * seconds_for_a_step(&foe), gap = (double)foe.gap / 1000;
	double rates[2] = { 0 }, seconds[2] = { 1, 1 }, delay = 0;
	Battle battle;
	battle_open(&battle, &range);
	for (int wave = 0, towers[] = { 0, NONE }, pair[] = { 0, 0 }; wave < 2 && in_reach > 0; wave++) {
		double count = (double)groups[wave].count;
		battle.dealt = battle.walked = 0;
		battle_begin(&battle, wave, towers);
		battle_run(&battle, NEVER, NEVER, INT64_MAX);
		rates[wave] = battle.dealt / busy_seconds(in_reach, count, gap);
		double unhindered = (length - 1) * seconds_for_a_step(&foe) + (count - 1) / 2 * gap + 2.0 * TICK / 1000;
		delay = (battle.walked / 1000 / count - unhindered) / in_reach;
		double alone = battle.dealt;
		battle_begin(&battle, wave, pair);
		battle_run(&battle, NEVER, NEVER, INT64_MAX);
		seconds[wave] = alone > 0 ? fmin(fmax(battle.dealt / alone - 2, 0.1), 1) : 1;
	}
	battle_close(&battle);
	free(covers[0].entries);
	free(covers[1].entries);
	return (Effect){ rates[0], rates[1], delay < 0.02 ? 0 : delay, seconds[0], seconds[1] };
}
