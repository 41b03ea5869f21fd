/* A wave's health, as a share of the most that a player's defence would have stopped with no leak. */
#ifndef CORE_PRESSURE_H
#define CORE_PRESSURE_H

#include "game.h"

/* Each halving plays the wave once more, in `trial`. */
double pressure_of(Game *trial, const Game *played, int wave, int halvings);

#endif
