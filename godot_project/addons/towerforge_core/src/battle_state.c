/* A battle's memory, its towers, and its state in the words of TfBattle.state(). */
#include "battle.h"

void battle_open(Battle *battle, Board *board) {
	size_t slots = (size_t)board->slot_count;
	*battle = (Battle){
		.board = board,
		.trial_scale = UNSCALED,
		.towers = zeros(slots, sizeof(Tower)),
		.loaded_at = zeros(slots, sizeof(int64_t)),
		.soldiers = zeros(slots, sizeof *battle->soldiers),
		.is_detected = zeros((size_t)board->step_count, sizeof(bool)),
	};
}

void battle_close(Battle *battle) {
	free(battle->enemies);
	free(battle->victims);
	free(battle->towers);
	free(battle->loaded_at);
	free(battle->soldiers);
	free(battle->is_detected);
}

static void share_boosts(Battle *battle) {
	const Place *slots = battle->board->slots;
	for (Tower *tower = battle->towers, *end = tower + battle->tower_count; tower < end; tower++) {
		int64_t damage = 0, rate = 0;
		for (const Tower *other = battle->towers; other < end; other++) {
			if (other != tower && distance(slots[tower->slot], slots[other->slot]) <= other->far) {
				damage += other->model->boost_damage;
				rate += other->model->boost_rate;
			}
		}
		tower->boost_damage = least_of(damage, MOST_BOOST);
		tower->reload = tower->model->reload * WHOLE / (WHOLE + least_of(rate, MOST_BOOST));
	}
}

static void detect(Battle *battle) {
	const Board *board = battle->board;
	memset(battle->is_detected, 0, (size_t)board->step_count * sizeof(bool));
	for (const Tower *tower = battle->towers; tower < battle->towers + battle->tower_count; tower++) {
		for (int step = 0; tower->model->detects && step < board->step_count; step++) {
			battle->is_detected[step] |= distance(board->slots[tower->slot], board->route[step]) <= tower->far;
		}
	}
}

static void stand_towers(Battle *battle, const int *models) {
	Board *board = battle->board;
	battle->tower_count = 0;
	for (int slot = 0; slot < board->slot_count; slot++) {
		if (models[slot] != NONE) {
			battle->towers[battle->tower_count++] = (Tower){
				.wakes = battle->alive ? 0 : NEVER,
				.entries = board_entries(board, slot, models[slot]),
				.hits = &board->rules.hits[models[slot] * board->rules.kind_count],
				.model = &board->rules.models[models[slot]],
				.slot = slot,
				.far = board_cover(board, slot, models[slot])->far,
				.reload = board->rules.models[models[slot]].reload,
			};
		}
	}
	if (board->rules.has_boosts) {
		share_boosts(battle);
	}
	if (board->rules.has_hidden) {
		detect(battle);
	}
}

static void muster(Battle *battle, int slot, int model) {
	const Model *models = battle->board->rules.models;
	for (int number = 0; model != NONE && number < models[model].blockers; number++) {
		battle->soldiers[slot][number] = (Soldier){ .health = models[model].blocker_health };
	}
}

void battle_begin(Battle *battle, int wave, const int *models) {
	const Board *board = battle->board;
	battle->tick = battle->now = battle->of_group = battle->spawned = battle->bounty = battle->lives_lost = 0;
	battle->alive = 0;
	memset(battle->deepest, 0, sizeof battle->deepest);
	battle->needs_tending = battle->has_dead = false;
	battle->leak_due = NEVER;
	battle->first_group = battle->group = board->first_groups[wave];
	battle->last_group = board->first_groups[wave + 1];
	battle->spawn_at = TICK + (battle->group < battle->last_group ? board->groups[battle->group].delay : 0);
	for (int slot = 0; slot < board->slot_count; slot++) {
		battle->loaded_at[slot] = 0;
		muster(battle, slot, models[slot]);
	}
	stand_towers(battle, models);
}

void battle_arm(Battle *battle, int slot, const int *models) {
	for (int index = 0; index < battle->alive; index++) {
		Enemy *enemy = &battle->enemies[index];
		if (enemy->holder != NONE && enemy->holder / MOST_SOLDIERS == slot) {
			enemy->holder = NONE;
			depart(enemy, battle->now);
		}
	}
	muster(battle, slot, models[slot]);
	stand_towers(battle, models);
}

void battle_save(const Battle *battle, Writer *out) {
	int64_t clock[] = { battle->now, battle->group - battle->first_group, battle->of_group, battle->spawned,
						battle->spawn_at };
	put_all(out, clock, sizeof clock);
	put_all(out, battle->loaded_at, (size_t)battle->board->slot_count * sizeof(int64_t));
	put(out, battle->alive);
	for (int index = 0; index < battle->alive; index++) {
		const Enemy *e = &battle->enemies[index];
		int64_t body[] = { e->kind,	  e->road,		  e->scale,	 position_at(e, battle->now),
						   e->health, e->full_health, e->shield, e->full_shield };
		int64_t effects[] = { e->lag,			e->slowed_until, e->stunned_until, e->burn,
							  e->burning_until, e->heals_at,	 e->weary_at,	   e->holder };
		put_all(out, body, sizeof body);
		put_all(out, effects, sizeof effects);
	}
	for (const Tower *tower = battle->towers; tower < battle->towers + battle->tower_count; tower++) {
		put_all(out, battle->soldiers[tower->slot], (size_t)tower->model->blockers * sizeof(Soldier));
	}
}

static void restore_enemy(const Board *board, Enemy *enemy, int64_t now, Reader *in) {
	*enemy = (Enemy){ .kind = (int)take_within(in, 0, board->rules.kind_count - 1) };
	enemy->road = (int)take_within(in, 0, board->road_count - 1);
	enemy->speed = board->rules.kinds[enemy->kind].speed;
	enemy->goal = board->road_starts[enemy->road + 1] * CELL - CELL / 2;
	enemy->scale = take_within(in, 0, INT64_MAX);
	enemy->position = take_within(in, board->road_starts[enemy->road] * CELL, enemy->goal);
	enemy->health = take_within(in, 1, MOST_HEALTH);
	enemy->full_health = take_within(in, 1, MOST_HEALTH);
	enemy->shield = take_within(in, 0, MOST_HEALTH);
	enemy->full_shield = take_within(in, 0, MOST_HEALTH);
	enemy->lag = take_within(in, 0, enemy->speed);
	enemy->slowed_until = take_within(in, 0, NEVER);
	enemy->stunned_until = take_within(in, 0, NEVER);
	enemy->burn = take_within(in, 0, MOST_HEALTH / 10);
	enemy->burning_until = take_within(in, 0, NEVER);
	enemy->heals_at = take_within(in, 0, NEVER);
	enemy->weary_at = take_within(in, 0, NEVER);
	enemy->holder = (int)take_within(in, NONE, board->slot_count * MOST_SOLDIERS);
	depart(enemy, now);
}

void battle_restore(Battle *battle, Reader *in) {
	battle->now = take_within(in, 0, NEVER / FINE);
	battle->tick = battle->now / TICK;
	battle->group += (int)take_within(in, 0, battle->last_group - battle->group);
	battle->of_group = take_within(in, 0, INT32_MAX);
	battle->spawned = take_within(in, 0, INT32_MAX);
	battle->spawn_at = take_within(in, 0, NEVER);
	take_into(in, battle->loaded_at, (size_t)battle->board->slot_count * sizeof(int64_t));
	battle->alive = (int)take_within(in, 0, in->end - in->at);
	battle->enemies = grown(battle->enemies, &battle->room, (size_t)battle->alive, sizeof(Enemy));
	for (int index = 0; index < battle->alive; index++) {
		restore_enemy(battle->board, &battle->enemies[index], battle->now, in);
	}
	for (Tower *tower = battle->towers; tower < battle->towers + battle->tower_count; tower++) {
		take_into(in, battle->soldiers[tower->slot], (size_t)tower->model->blockers * sizeof(Soldier));
		tower->wakes = 0;
	}
	battle->leak_due = 0;
	battle->needs_tending = true;
}
