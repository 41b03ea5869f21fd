#include "trials.h"

#include "battle.h"

#define LONGEST_ROAD 208

Effect trial(const Rules *rules, int model, int kind) {
	Model arms = rules->models[model];
	Kind foe = rules->kinds[kind];
	Hit hit = rules->hits[model * rules->kind_count + kind];
	if (!hit.lands && !arms.blockers) {
		return (Effect){ 0 };
	}
	foe.hidden = foe.children = foe.heal = foe.regen = foe.shield = foe.shield_regen = 0;
	int length = (int)least_of(2 * (arms.reach / WHOLE) + 7, LONGEST_ROAD), height = 0;
	Place route[LONGEST_ROAD], slot = { length / 2, 1 };
	for (int step = 0; step < length; step++) {
		route[step] = (Place){ step, 0 };
	}
	Cover cover = { 0 };
	Group groups[] = { { .count = 1, .health = MOST_HEALTH },
					   { .count = TRIAL_CROWD, .health = MOST_HEALTH, .gap = foe.gap } };
	Board range = {
		.rules = { { .max_enemies = TRIAL_CROWD }, 1, 1, &arms, &foe, &hit, false, false },
		.road_count = 1,
		.step_count = length,
		.slot_count = 1,
		.road_starts = { 0, length },
		.first_groups = { 0, 1, 2 },
		.route = route,
		.slots = &slot,
		.heights = &height,
		.groups = groups,
		.covers = &cover,
	};
	double in_reach = board_cover(&range, 0, 0)->by_road[0] * seconds_for_a_step(&foe), gap = (double)foe.gap / 1000;
	double rates[2] = { 0 }, delay = 0;
	Battle battle;
	battle_open(&battle, &range);
	for (int wave = 0, towers[] = { 0 }; wave < 2 && in_reach > 0; wave++) {
		double count = (double)groups[wave].count;
		battle.dealt = battle.walked = 0;
		battle_begin(&battle, wave, towers);
		battle_run(&battle, NEVER, NEVER, INT64_MAX);
		rates[wave] = battle.dealt / busy_seconds(in_reach, count, gap);
		double unhindered = (length - 1) * seconds_for_a_step(&foe) + (count - 1) / 2 * gap + 2.0 * TICK / 1000;
		delay = (battle.walked / 1000 / count - unhindered) / in_reach;
	}
	battle_close(&battle);
	free(cover.entries);
	return (Effect){ rates[0], rates[1], delay < 0.02 ? 0 : delay };
}
