/* What a player of panel 2 expects of each purchase. It knows towers only by their trials. */
#ifndef CORE_APPRAISAL_H
#define CORE_APPRAISAL_H

#include "game.h"
#include "trials.h"

#define MOST_THREATS 12
#define MOST_FORESIGHT 4
/* A player looks at this many of the best free slots, and manages no more than this many towers. */
#define SLOTS_IN_VIEW 24
#define MOST_MANAGED 128

/* Enemies of one kind, on one road, in one wave. Times are in seconds. */
typedef struct {
	int kind, road, ahead;
	double count, gap, pace;
	/* All that must be taken from one of them: its shield, what it mends and what it splits into too. */
	double health;
	/* Its share of the lives at stake. */
	double weight;
} Threat;

/* A model against a threat: the share of it that falls in each busy second, and Effect's delay and second. */
typedef struct {
	double rate, delay, second;
} Match;

typedef struct {
	int count;
	Threat threats[MOST_THREATS];
	Match (*matches)[MOST_THREATS]; /* by model */
} Outlook;

typedef struct {
	int slot, model;
	/* The share of each threat that it would add to what the towers can kill. */
	float gains[MOST_THREATS];
	/* The gold that it would add after each wave. */
	double income;
	/* Its worth for each piece of gold. */
	double value;
} Offer;

typedef struct {
	Board *board;
	/* The slots from which anything is of use, the best first. */
	int slot_count, ranked[MOST_SLOTS];
	int64_t bounties[MOST_WAVES], sizes[MOST_WAVES];
	Effect *effects[MOST_KINDS]; /* by model */
	Outlook *outlooks[MOST_WAVES][MOST_FORESIGHT];

	/* Players overlook that a splash takes more of a denser crowd. A designer must not. */
	bool minds_density;

	/* What the last call of `appraise` found. */
	const Outlook *outlook;
	double capacity[MOST_THREATS];
	Offer *offers;
	size_t offer_count, offer_room;
} Appraisal;

Appraisal *appraisal_new(Board *board);
void appraisal_free(Appraisal *appraisal);
/* Call it once the board's wave has been rewritten. */
void appraisal_reread(Appraisal *appraisal, int wave);
/* Finds only `outlook` and `capacity`, for the wave at hand. */
void appraise_capacity(Appraisal *appraisal, const Game *game);
/* Lists every purchase in view, affordable or not, for a player who reads `foresight` waves. */
void appraise(Appraisal *appraisal, const Game *game, int foresight);
/* About what the wave at hand has still to pay. */
double bounty_to_come(const Appraisal *appraisal, const Game *game);

#endif
