/* What a defender of inputs version 2 is told. defender/feature_observer.gd has the shapes. */
#ifndef CORE_OBSERVATION_H
#define CORE_OBSERVATION_H

#include "appraisal.h"

#define ECONOMY_SIZE 12
#define HISTORY_SIZE 4
#define THREAT_SIZE 10
#define SLOT_SIZE 4
#define OPTION_SIZE (MOST_THREATS + 9)

/* Prices and values count against these, so that no figure depends on the rules' own scale. */
typedef struct {
	double usual_cost, best, best_affordable, best_soon;
	/* The price of the next thing that is not yet affordable, and how many things are. */
	int64_t next_price, affordable;
} Market;

/* It leaves the game's offers in `appraisal`, for `observe`. */
Market survey_market(Appraisal *appraisal, const Game *game);
/* Writes a byte for each action that says if it is legal, and then the floats, for `padded` slots. */
void observe(const Appraisal *appraisal, const Game *game, const Market *market, int padded, int choices, Writer *out);

#endif
