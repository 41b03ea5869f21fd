#include "battle.h"

#define PATIENCE 120000

static inline int64_t next_due(int64_t due, int64_t now, int64_t period, int64_t tick) {
	return (due <= now - tick ? now : due) + period;
}

static inline int64_t first_tick_from(int64_t time, int64_t tick) {
	return (time + tick - 1) / tick;
}

static inline const Kind *kind_of(const Battle *battle, const Enemy *enemy) {
	return &battle->board->rules.kinds[enemy->kind];
}

static inline Place cell_of(const Battle *battle, const Enemy *enemy) {
	return battle->board->route[step_at(enemy, battle->now)];
}

static inline bool is_seen(const Battle *battle, const Enemy *enemy, int step) {
	return !battle->board->rules.has_hidden || !kind_of(battle, enemy)->hidden || battle->is_detected[step];
}

/* No sooner than this can `enemy` be `ahead` further on. */
static inline int64_t soonest(const Battle *battle, const Enemy *enemy, int64_t ahead) {
	return battle->tick + (ahead > 0 ? first_tick_from(ahead, enemy->speed * TICK) : 0);
}

static inline int64_t arrival(const Battle *battle, const Tower *tower, const Enemy *enemy, int64_t position) {
	int entry = tower->entries[(uint64_t)position / CELL];
	bool matters = tower->hits[enemy->kind].lands || tower->model->blockers;
	return entry == NONE || !matters ? NEVER : soonest(battle, enemy, entry * CELL - position);
}

static inline int64_t loaded_tick(const Battle *battle, const Tower *tower) {
	return tower->model->blockers ? 0 : first_tick_from(battle->loaded_at[tower->slot], TICK * FINE);
}

/* For an enemy that is somewhere new. */
static void announce(Battle *battle, const Enemy *enemy) {
	battle->leak_due = least_of(battle->leak_due, soonest(battle, enemy, enemy->goal - enemy->position));
	for (Tower *tower = battle->towers; tower < battle->towers + battle->tower_count; tower++) {
		int64_t wakes = most_of(arrival(battle, tower, enemy, enemy->position), loaded_tick(battle, tower));
		tower->wakes = least_of(tower->wakes, wakes);
	}
}

static void enter(Battle *battle, int64_t index, int road, int64_t scale, int64_t health, int64_t position) {
	const Kind *kind = &battle->board->rules.kinds[index];
	battle->enemies = grown(battle->enemies, &battle->room, (size_t)battle->alive + 1, sizeof(Enemy));
	Enemy *enemy = &battle->enemies[battle->alive++];
	int64_t goal = battle->board->road_starts[road + 1] * CELL - CELL / 2;
	int64_t shield = kind->shield ? scaled(kind->shield, scale) : 0;
	*enemy = (Enemy){
		.position = position,
		.departs = battle->now,
		.speed = kind->speed,
		.goal = goal,
		.kind = (int)index,
		.road = road,
		.health = health,
		.full_health = health,
		.shield = shield,
		.full_shield = shield,
		.scale = scale,
		.heals_at = battle->now + kind->heal_every,
		.weary_at = battle->now + (goal - position) / kind->speed + PATIENCE,
		.holder = NONE,
	};
	battle->needs_tending |= kind->heal > 0;
	announce(battle, enemy);
	if (battle->ledger) {
		battle->ledger->entered[index]++;
	}
}

static inline bool may_spawn(const Battle *battle) {
	return battle->group < battle->last_group && battle->alive < battle->board->rules.economy.max_enemies;
}

static void spawn(Battle *battle) {
	const Board *board = battle->board;
	while (may_spawn(battle) && battle->spawn_at <= battle->now) {
		const Group *group = &board->groups[battle->group];
		int road = group->road > 0 ? (int)group->road - 1 : (int)battle->spawned % board->road_count;
		int64_t scale = group->scale, health = group->health;
		if (battle->trial_scale != UNSCALED) {
			scale = scaled(scale, battle->trial_scale);
			health = most_of(scaled(health, battle->trial_scale), 1);
		}
		enter(battle, group->kind, road, scale, health, board->road_starts[road] * CELL + CELL / 2);
		battle->spawn_at = next_due(battle->spawn_at, battle->now, group->gap, TICK);
		battle->spawned++;
		if (++battle->of_group == group->count) {
			battle->of_group = 0;
			battle->spawn_at += ++battle->group < battle->last_group ? group[1].delay : 0;
		}
	}
}

static void leak(Battle *battle) {
	int kept = 0;
	battle->leak_due = NEVER;
	for (int index = 0; index < battle->alive; index++) {
		const Enemy *enemy = &battle->enemies[index];
		int64_t left = enemy->goal - position_at(enemy, battle->now);
		if (left <= 0) {
			battle->lives_lost += kind_of(battle, enemy)->lives;
			battle->walked += (double)battle->now;
			battle->deepest[enemy->road] = battle->board->step_count;
			if (battle->ledger) {
				battle->ledger->leaks[enemy->kind]++;
				battle->ledger->lives_by_road[enemy->road] += kind_of(battle, enemy)->lives;
			}
			continue;
		}
		battle->leak_due = least_of(battle->leak_due, soonest(battle, enemy, left));
		if (kept++ != index) {
			battle->enemies[kept - 1] = *enemy;
		}
	}
	battle->alive = kept;
}

static void bury(Battle *battle) {
	int kept = 0;
	battle->has_dead = false;
	for (int index = 0; index < battle->alive; index++) {
		if (battle->enemies[index].health > 0) {
			if (kept++ != index) {
				battle->enemies[kept - 1] = battle->enemies[index];
			}
			continue;
		}
		const Kind *kind = kind_of(battle, &battle->enemies[index]);
		int *deepest = &battle->deepest[battle->enemies[index].road];
		int step = step_at(&battle->enemies[index], battle->now);
		*deepest = (int)most_of(*deepest, step);
		if (battle->ledger) {
			battle->ledger->deaths[step]++;
		}
		battle->bounty = least_of(battle->bounty + kind->bounty, MOST_GOLD);
		for (int64_t child = 0; child < kind->children; child++) {
			const Enemy *dead = &battle->enemies[index];
			int64_t health = most_of(scaled(battle->board->rules.kinds[kind->child].health, dead->scale), 1);
			enter(battle, kind->child, dead->road, dead->scale, health, position_at(dead, battle->now));
		}
	}
	battle->alive = kept;
}

static inline void hurt(Battle *battle, Enemy *enemy, int64_t amount) {
	int64_t absorbed = least_of(enemy->shield, amount);
	enemy->shield -= absorbed;
	enemy->health -= amount - absorbed;
	battle->has_dead |= enemy->health <= 0;
	battle->dealt += (double)amount;
}

static void heal_around(Battle *battle, const Enemy *healer) {
	const Kind *kind = kind_of(battle, healer);
	for (Enemy *enemy = battle->enemies; enemy < battle->enemies + battle->alive; enemy++) {
		if (enemy != healer && enemy->health < enemy->full_health &&
			distance(cell_of(battle, enemy), cell_of(battle, healer)) <= kind->heal_reach) {
			enemy->health = least_of(enemy->health + kind->heal, enemy->full_health);
		}
	}
	battle->board->work += battle->alive;
}

static void burn_and_mend(Battle *battle) {
	int64_t now = battle->now;
	bool has_healers = false;
	battle->needs_tending = false;
	for (int index = 0; index < battle->alive; index++) {
		Enemy *enemy = &battle->enemies[index];
		const Kind *kind = kind_of(battle, enemy);
		if (enemy->burning_until > now - TICK) {
			hurt(battle, enemy, enemy->burn * least_of(enemy->burning_until - now + TICK, TICK));
			battle->needs_tending = true;
		}
		if ((kind->regen | kind->shield_regen) && enemy->health > 0) {
			enemy->health = least_of(enemy->health + kind->regen * TICK, enemy->full_health);
			enemy->shield = least_of(enemy->shield + kind->shield_regen * TICK, enemy->full_shield);
			battle->needs_tending |= enemy->health < enemy->full_health || enemy->shield < enemy->full_shield;
		}
		has_healers |= kind->heal > 0;
	}
	if (battle->has_dead) {
		bury(battle);
	}
	for (int index = 0; has_healers && index < battle->alive; index++) {
		Enemy *healer = &battle->enemies[index];
		while (kind_of(battle, healer)->heal > 0 && healer->heals_at <= now) {
			healer->heals_at += kind_of(battle, healer)->heal_every;
			heal_around(battle, healer);
		}
	}
	battle->needs_tending |= has_healers;
	battle->board->work += battle->alive;
}

static void affect(Battle *battle, const Tower *tower, const Hit *hit, Enemy *enemy) {
	int64_t now = battle->now, burn = hit->burn ? share_of(hit->burn, WHOLE + tower->boost_damage) : 0;
	bool is_weary = now >= enemy->weary_at;
	enemy->position = position_at(enemy, now);
	if (hit->lag > 0 && (hit->lag >= enemy->lag || enemy->slowed_until <= now) &&
		!(is_weary && hit->lag * 10 > enemy->speed * 9)) {
		enemy->lag = hit->lag;
		enemy->slowed_until = now + tower->model->slow_time;
	}
	if (hit->stun > 0 && !is_weary) {
		enemy->stunned_until = most_of(enemy->stunned_until, now + hit->stun);
	}
	if (hit->knockback > 0 && !is_weary) {
		int64_t start = battle->board->road_starts[enemy->road] * CELL + CELL / 2;
		enemy->position = most_of(enemy->position - hit->knockback, start);
		enemy->holder = NONE;
		announce(battle, enemy);
	}
	if (burn > 0 && (burn >= enemy->burn || enemy->burning_until <= now)) {
		enemy->burn = burn;
		enemy->burning_until = now + tower->model->burn_time;
		battle->needs_tending = true;
	}
	depart(enemy, now);
}

static inline void strike(Battle *battle, const Tower *tower, Enemy *enemy, int64_t share) {
	const Hit *hit = &tower->hits[enemy->kind];
	const Kind *kind = kind_of(battle, enemy);
	int64_t blow = hit->blow;
	if (tower->boost_damage || share != WHOLE) {
		blow = share_of(share_of(blow, WHOLE + tower->boost_damage), share);
	}
	hurt(battle, enemy, most_of(blow - kind->armour, least_of(blow, POINT)));
	battle->needs_tending |= (kind->regen | kind->shield_regen) != 0;
	if (hit->lag | hit->stun | hit->knockback | hit->burn) {
		affect(battle, tower, hit, enemy);
	}
}

/* Victims are all chosen before any is struck, since a hit can move one. */
static void strike_several(Battle *battle, const Tower *tower, int target) {
	const Model *model = tower->model;
	Enemy *enemies = battle->enemies;
	int *victims = battle->victims = grown(battle->victims, &battle->victim_room, (size_t)battle->alive, sizeof(int));
	Place from = cell_of(battle, &enemies[target]);
	int count = 0;
	for (int index = 0; index < battle->alive; index++) {
		enemies[index].is_struck =
			(index == target) | (distance(from, cell_of(battle, &enemies[index])) <= model->splash);
		victims[count] = index;
		count += enemies[index].is_struck;
	}
	int splashed = count;
	for (int64_t jump = 0; jump < model->chain; jump++) {
		int next = NONE;
		int64_t least = model->chain_reach + 1;
		for (int index = 0; index < battle->alive; index++) {
			const Enemy *enemy = &enemies[index];
			int step = step_at(enemy, battle->now), apart = distance(from, battle->board->route[step]);
			if (apart < least && !enemy->is_struck && tower->hits[enemy->kind].lands && is_seen(battle, enemy, step)) {
				least = apart;
				next = index;
			}
		}
		if (next == NONE) {
			break;
		}
		enemies[victims[count++] = next].is_struck = true;
		from = cell_of(battle, &enemies[next]);
	}
	int64_t share = WHOLE;
	for (int index = 0; index < count; index++) {
		share = index < splashed ? WHOLE : share_of(share, model->chain_keeps);
		strike(battle, tower, &enemies[victims[index]], share);
	}
	battle->board->work += battle->alive * (1 + count - splashed);
}

static inline int64_t rank(const Battle *battle, const Tower *tower, const Enemy *enemy, int64_t position) {
	switch (tower->model->aim) {
		case AIM_FIRST:
			return enemy->goal - position;
		case AIM_LAST:
			return position - enemy->goal;
		case AIM_STRONGEST:
			return -enemy->health - enemy->shield;
		case AIM_WEAKEST:
			return enemy->health + enemy->shield;
		default:
			return distance(battle->board->slots[tower->slot], battle->board->route[position / CELL]);
	}
}

static inline int aim(const Battle *battle, const Tower *tower) {
	int target = NONE;
	int64_t best = INT64_MAX;
	for (int index = 0; index < battle->alive; index++) {
		const Enemy *enemy = &battle->enemies[index];
		int64_t position = position_at(enemy, battle->now);
		int step = (int)((uint64_t)position / CELL);
		bool may =
			(tower->entries[step] == step) & (tower->hits[enemy->kind].lands != 0) & is_seen(battle, enemy, step);
		/* Which enemies are in reach is too irregular to branch on. */
		int64_t own = most_of(rank(battle, tower, enemy, position), may ? INT64_MIN : INT64_MAX);
		target = own < best ? index : target;
		best = least_of(own, best);
	}
	return target;
}

static void sleep_until_needed(Battle *battle, Tower *tower) {
	int64_t wakes = NEVER;
	for (int index = 0; index < battle->alive; index++) {
		const Enemy *enemy = &battle->enemies[index];
		wakes = least_of(wakes, arrival(battle, tower, enemy, position_at(enemy, battle->now)));
	}
	tower->wakes = wakes;
}

static inline void fire(Battle *battle, Tower *tower) {
	int64_t *loaded_at = &battle->loaded_at[tower->slot], now = battle->now * FINE;
	while (*loaded_at <= now) {
		int target = aim(battle, tower);
		battle->board->work += battle->alive;
		if (target == NONE) {
			sleep_until_needed(battle, tower);
			return;
		}
		*loaded_at = next_due(*loaded_at, now, tower->reload, TICK * FINE);
		if (tower->model->splash >= 0 || tower->model->chain) {
			strike_several(battle, tower, target);
		} else {
			strike(battle, tower, &battle->enemies[target], WHOLE);
		}
		if (battle->has_dead) {
			bury(battle);
		}
	}
	tower->wakes = first_tick_from(*loaded_at, TICK * FINE);
}

static Enemy *foe_of(Battle *battle, const Tower *tower, int number) {
	Enemy *first = NULL;
	for (int index = 0; index < battle->alive; index++) {
		Enemy *enemy = &battle->enemies[index];
		if (enemy->holder == number) {
			return enemy;
		}
		if (!first && enemy->holder == NONE && kind_of(battle, enemy)->blockable && battle->now < enemy->weary_at) {
			int step = step_at(enemy, battle->now);
			first = tower->entries[step] == step && is_seen(battle, enemy, step) ? enemy : NULL;
		}
	}
	return first;
}

static void hold(Enemy *enemy, int holder, int64_t now) {
	enemy->position = position_at(enemy, now);
	enemy->holder = holder;
	depart(enemy, now);
}

static void guard(Battle *battle, const Tower *tower, Soldier *soldier, int number) {
	int64_t now = battle->now;
	Enemy *foe = now < soldier->back_at ? NULL : foe_of(battle, tower, number);
	if (!foe) {
		return;
	}
	hold(foe, now < foe->weary_at ? number : NONE, now);
	while (foe->health > 0 && foe->holder == number && soldier->loaded_at <= now * FINE) {
		soldier->loaded_at = next_due(soldier->loaded_at, now * FINE, tower->reload, TICK * FINE);
		strike(battle, tower, foe, WHOLE);
	}
	if (foe->health > 0 && foe->holder == number && foe->stunned_until <= now) {
		soldier->health -= kind_of(battle, foe)->attack * TICK;
		if (soldier->health <= 0) {
			soldier->health = tower->model->blocker_health;
			soldier->back_at = now + tower->model->blocker_respawn;
			hold(foe, NONE, now);
		}
	}
	if (battle->has_dead) {
		bury(battle);
	}
}

static void guard_post(Battle *battle, Tower *tower) {
	for (int number = 0; number < tower->model->blockers; number++) {
		guard(battle, tower, &battle->soldiers[tower->slot][number], tower->slot * MOST_SOLDIERS + number);
	}
	sleep_until_needed(battle, tower);
	battle->board->work += battle->alive * (1 + tower->model->blockers);
}

static inline int64_t next_tick(const Battle *battle) {
	int64_t next = battle->needs_tending ? 0 : battle->leak_due;
	if (may_spawn(battle)) {
		next = least_of(next, first_tick_from(battle->spawn_at, TICK));
	}
	for (int index = 0; index < battle->tower_count; index++) {
		next = least_of(next, battle->towers[index].wakes);
	}
	return most_of(next, battle->tick + 1);
}

void battle_run(Battle *battle, int64_t last, int64_t lives, int64_t bounty) {
	while (battle->tick < last && !battle_is_cleared(battle) && battle->bounty < bounty) {
		int64_t tick = battle->tick = least_of(next_tick(battle), last);
		battle->now = tick * TICK;
		battle->board->work += 4 + battle->tower_count / 2;
		if (battle->leak_due <= tick) {
			leak(battle);
			if (battle->lives_lost >= lives) {
				return;
			}
		}
		if (battle->spawn_at <= battle->now) {
			spawn(battle);
		}
		if (battle->needs_tending) {
			burn_and_mend(battle);
		}
		for (Tower *tower = battle->towers, *end = tower + battle->tower_count; tower < end; tower++) {
			if (tower->wakes <= tick) {
				double dealt = battle->dealt;
				tower->model->blockers ? guard_post(battle, tower) : fire(battle, tower);
				if (battle->ledger) {
					battle->ledger->damage[tower->slot] += (int64_t)((battle->dealt - dealt) / POINT + 0.5);
				}
			}
		}
	}
}
