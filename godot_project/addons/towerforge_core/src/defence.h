/* A defender's episode, a step at a time. defender/defence_rows.gd has the layout of its rows. */
#ifndef CORE_DEFENCE_H
#define CORE_DEFENCE_H

#include "appraisal.h"

/* `in` has the slots to pad to, an action that the last mask allowed or a number below 0, and what was saved.
 * `out` gets a row, and then what to save: the latest moves, led by their length, and the game. */
void defend_1(Game *game, Reader *in, Writer *out);
/* The same for inputs of version 2, which save the price that the player waits for in the place of moves. */
void defend_2(Appraisal *appraisal, Game *game, int choices, Reader *in, Writer *out);

#endif
