/* Panel 1, move for move as players/player.gd and players/appraisal.gd define it. */
#ifndef CORE_PANEL_1_H
#define CORE_PANEL_1_H

#include "game.h"

/* For each game `in` has a player's five habits and its dice. `out` gets the moves of the first game
 * with the most lives left, after each game's last state, and then the last game's dice. */
void panel_1_play(Board *board, Reader *in, Writer *out);

#endif
