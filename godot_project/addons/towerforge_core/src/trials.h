/* What each model does to each kind of enemy, found by playing, so that no ability is missed. */
#ifndef CORE_TRIALS_H
#define CORE_TRIALS_H

#include "board.h"

#define TRIAL_CROWD 6

typedef struct {
	/* Health taken in each busy second, from one enemy and from a crowd. */
	double alone, crowd;
	/* The seconds that an enemy loses for each second that it would have been in reach. */
	double delay;
	/* The share of its own work that a second such tower adds, against one enemy and a crowd. Burns do not stack. */
	double second_alone, second_in_crowd;
} Effect;

/* The seconds in which a tower has a target among `count` enemies, each `in_reach` for so long. */
static inline double busy_seconds(double in_reach, double count, double gap) {
	return in_reach + (count - 1) * (gap < in_reach ? gap : in_reach);
}

static inline double seconds_for_a_step(const Kind *kind) {
	return (double)CELL / 1000 / (double)kind->speed;
}

/* The tower stands beside a straight road, and the enemies are visible and cannot die. */
Effect trial(const Rules *rules, int model, int kind);

#endif
