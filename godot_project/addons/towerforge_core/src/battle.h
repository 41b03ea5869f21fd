/* One wave, as rules/battle.gd defines it, but only the ticks in which something can happen are played.
 *
 * An enemy's position is a function of the time, and a tower sleeps until it has reloaded and an enemy
 * could be in reach. Waking too early is harmless. Ticks here count from the wave's start. */
#ifndef CORE_BATTLE_H
#define CORE_BATTLE_H

#include "board.h"

typedef struct {
	/* It is at `position` until `departs`, then walks, slowed by `lag` for the first `slow_span`. */
	int64_t position, departs, slow_span, speed, lag, goal;
	int kind, road;
	int64_t health, shield, full_health, full_shield, scale;
	int64_t slowed_until, stunned_until, burn, burning_until, heals_at, weary_at;
	int holder;
	bool is_struck;
} Enemy;

typedef struct {
	int64_t health, back_at, loaded_at;
} Soldier;

typedef struct {
	int64_t wakes;
	const int *entries;
	const Hit *hits;
	const Model *model;
	int slot, far;
	int64_t boost_damage, reload;
} Tower;

/* Counts for a game that is watched. */
typedef struct {
	int64_t *entered, *leaks; /* [kind] */
	int64_t *deaths;		  /* [step] */
	int64_t *lives_by_road;
	int64_t *damage; /* [slot], in whole points; burns are left out */
} Ledger;

typedef struct {
	Board *board;
	Ledger *ledger;
	int64_t tick, now;
	int first_group, group, last_group;
	int64_t of_group, spawned, spawn_at;
	/* What enemies' health is multiplied by, in millionths, to find a wave's pressure. */
	int64_t trial_scale;
	int64_t bounty, lives_lost;
	/* The health taken from enemies and the milliseconds that leaking ones took, to measure towers by. */
	double dealt, walked;
	/* On each road, the furthest step at which an enemy has died or leaked in this wave. */
	int deepest[MOST_ROADS];

	int64_t leak_due;
	bool needs_tending, has_dead;
	int alive, tower_count;
	size_t room, victim_room;
	Enemy *enemies;
	int *victims;
	Tower *towers;
	/* By slot. */
	int64_t *loaded_at;
	Soldier (*soldiers)[MOST_SOLDIERS];
	/* By step. */
	bool *is_detected;
} Battle;

void battle_open(Battle *battle, Board *board);
void battle_close(Battle *battle);
/* `models` has the model on each slot, or NONE. */
void battle_begin(Battle *battle, int wave, const int *models);
/* Call it once `models[slot]` has changed. */
void battle_arm(Battle *battle, int slot, const int *models);
/* Plays to the end of tick `last`, or until the wave is cleared, `lives` are lost or `bounty` is won. */
void battle_run(Battle *battle, int64_t last, int64_t lives, int64_t bounty);
void battle_save(const Battle *battle, Writer *out);
/* Call it after `battle_begin`. */
void battle_restore(Battle *battle, Reader *in);

static inline bool battle_is_cleared(const Battle *battle) {
	return battle->alive == 0 && battle->group == battle->last_group;
}

static inline int64_t position_at(const Enemy *enemy, int64_t now) {
	int64_t walked = most_of(now - enemy->departs, 0);
	return enemy->position + enemy->speed * walked - enemy->lag * least_of(walked, enemy->slow_span);
}

static inline int step_at(const Enemy *enemy, int64_t now) {
	return (int)((uint64_t)position_at(enemy, now) / CELL);
}

/* Call it with `position` brought up to `now`, after anything that changes how it walks. */
static inline void depart(Enemy *enemy, int64_t now) {
	enemy->departs = enemy->holder == NONE ? most_of(now, enemy->stunned_until) : NEVER;
	enemy->slow_span = most_of(enemy->slowed_until - enemy->departs, 0);
}

#endif
