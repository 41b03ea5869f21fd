/* Many games of panel 2 side by side, on a level whose waves are still being written.
 *
 * They all stand before the same wave, which can be tried again and again until it is accepted. */
#ifndef CORE_COHORT_H
#define CORE_COHORT_H

#include "panel_2.h"

/* A recipe's game is listed as one more player's. */
#define RECIPE PLAYERS

typedef struct {
	int player;
	Style style;
	Recipe recipe;
	uint64_t dice, dice_after;
	/* Before the wave at hand, and after the last try of it. */
	Game before, after;
	/* A recipe that is played only in the search for cheap wins, until it is far from one. */
	bool is_reserve, is_out;
} Seat;

typedef struct {
	Panel *panel;
	int wave, count;
	/* What the seats' `after` holds: the wave as played, or only the purchases for it. */
	bool is_tried, has_shopped;
	bool has_reserves;
	uint64_t dice;
	Seat *seats;
} Cohort;

/* The requests of waves/cohort.gd, which says what each gives. */
enum { MUSTER, REWRITE, SHOP, GAUGE, PRESS, SIFT, TRY, ACCEPT, CONSULT, LAST_COHORT_REQUEST = CONSULT };

void cohort_answer(Cohort *cohort, Panel *panel, Reader *in, Writer *out);
/* It leaves an empty cohort. */
void cohort_free(Cohort *cohort);

#endif
