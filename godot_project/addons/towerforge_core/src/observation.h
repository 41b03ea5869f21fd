/* What a defender of inputs version 2 is told. defender/feature_observer.gd has the shapes. */
#ifndef CORE_OBSERVATION_H
#define CORE_OBSERVATION_H

#include "appraisal.h"

#define ECONOMY_SIZE 12
#define HISTORY_SIZE 4
#define THREAT_SIZE 10
#define SLOT_SIZE 4
#define OPTION_SIZE (MOST_THREATS + 9)

/* Writes the price of the next thing that is not yet affordable, how many things are, then a byte for
 * each action that says if it is legal, and then the floats. */
void observe(Appraisal *appraisal, const Game *game, int choices, Writer *out);

#endif
