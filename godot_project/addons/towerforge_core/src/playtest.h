/* Panel 2's report on a board. players/playtest.gd reads it. */
#ifndef CORE_PLAYTEST_H
#define CORE_PLAYTEST_H

#include "panel_2.h"

/* `in` has the seed, a bit for each player, the least and the most games, and whether to find pressure
 * and cheap wins too. Beyond the least, games go on until the difficulty's standard error is small enough. */
void playtest(Panel *panel, Reader *in, Writer *out);

#endif
