/* A level under a set of rules. The units are those of rules/units.gd in the addon. */
#ifndef CORE_BOARD_H
#define CORE_BOARD_H

#include "words.h"

#define TICK 100
#define FINE 1000
#define CELL INT64_C(1000000000)
#define POINT INT64_C(1000000)
#define WHOLE 1000
#define UNSCALED 1000000
#define MOST_HEALTH (INT64_C(100000000000) * POINT)
#define MOST_GOLD INT64_C(1000000000000000)
#define MOST_BOOST (10 * WHOLE)
#define NEVER (INT64_C(1) << 50)
#define NONE (-1)

#define MOST_MODELS 256
#define MOST_KINDS 64
#define MOST_ROADS 4
#define MOST_SLOTS 1024
#define MOST_WAVES 200
#define MOST_SOLDIERS 16

enum { AIM_FIRST, AIM_LAST, AIM_STRONGEST, AIM_WEAKEST, AIM_NEAREST };

/* These five are copied word for word from what players/core_words.gd writes. */
typedef struct {
	int64_t max_towers, max_enemies, sell_share, interest, wave_bonus, resource_income, reach_per_height;
} Economy;

typedef struct {
	int64_t cost, invested, parent, line, slow_percent;
	int64_t reload, reach, near, aim, splash, chain, chain_reach, chain_keeps, slow_time, burn_time;
	int64_t boost_damage, boost_rate, blockers, blocker_health, blocker_respawn, detects, income;
	/* Figures called rough are in the units of format 1, for the defender that reads those. */
	int64_t rough_reload, rough_splash;
} Model;

typedef struct {
	int64_t health, speed, armour, bounty, lives, gap, hidden, blockable, shield, shield_regen, regen;
	int64_t heal, heal_reach, heal_every, child, children, attack;
	int64_t flying, rough_speed, rough_armour;
	double rough_gap;
} Kind;

typedef struct {
	int64_t lands, blow, lag, stun, knockback, burn, punch, rough_damage;
} Hit;

typedef struct {
	int64_t kind, count, health, scale, road, gap, delay;
} Group;

typedef struct {
	Economy economy;
	int model_count, kind_count;
	Model *models;
	Kind *kinds;
	Hit *hits; /* [model][kind] */
	bool has_boosts, has_hidden;
} Rules;

typedef struct {
	int x, y;
} Place;

/* What a model reaches from a slot. */
typedef struct {
	bool is_surveyed;
	int far, steps;
	/* The steps of each road on which it acts: for soldiers, those of their post. */
	int by_road[MOST_ROADS];
	Place post;
	/* For each step, the next on its road on which it acts, or NONE. Made at first use. */
	int *entries;
} Cover;

typedef struct {
	Rules rules;
	int64_t gold, lives;
	int road_count, step_count, slot_count, resource_count, wave_count;
	int road_starts[MOST_ROADS + 1];
	int first_groups[MOST_WAVES + 1];
	bool allows[MOST_MODELS];
	Place *route, *slots, *resources;
	int *heights;
	Group *groups;
	size_t group_room;
	Cover *covers; /* [slot][model] */
	/* A count of the work done on this board. Unlike a clock it is the same on every machine. */
	int64_t work;
	int64_t waves_begun;
	bool reports_progress;
} Board;

/* After a failure `board` must still be freed. */
bool board_load(Board *board, Reader *in);
void board_free(Board *board);
/* Reads other groups for one wave. */
void board_rewrite(Board *board, int wave, Reader *in);
Cover *board_survey(Board *board, int slot, int model);
const int *board_entries(Board *board, int slot, int model);

static inline Cover *board_cover(Board *board, int slot, int model) {
	Cover *cover = &board->covers[slot * board->rules.model_count + model];
	return cover->is_surveyed ? cover : board_survey(board, slot, model);
}

/* Squared. */
static inline int distance(Place a, Place b) {
	return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static inline bool touches(Place a, Place b) {
	return distance(a, b) <= 2;
}

static inline int64_t share_of(int64_t amount, int64_t thousandths) {
	return amount / WHOLE * thousandths + amount % WHOLE * thousandths / WHOLE;
}

static inline int64_t scaled(int64_t health, int64_t scale) {
	double product = (double)health * (double)scale / UNSCALED;
	return product < (double)MOST_HEALTH ? (int64_t)product : MOST_HEALTH;
}

#endif
