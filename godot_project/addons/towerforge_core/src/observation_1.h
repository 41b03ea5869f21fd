/* What a defender of inputs version 1 is told, as defender/defender_observer.gd and matchups.gd define it. */
#ifndef CORE_OBSERVATION_1_H
#define CORE_OBSERVATION_1_H

#include "game.h"

#define RECALLED_MOVES 3

/* The latest moves of a game, newest first. */
typedef struct {
	int count;
	Move moves[RECALLED_MOVES];
} Recall;

/* Each line of towers, then upgrading, then selling. */
int choices_1(const Rules *rules);
/* The move of a legal action. */
Move move_1(const Game *game, int action);
/* Fills a byte for each action, and returns how many are legal. */
int mask_1(const Game *game, const Recall *recall, uint8_t *mask);
/* Writes the floats of economy, waves, history, slots and options, padded to `slots`. The rules are of format 1. */
void observe_1(const Game *game, const Recall *recall, int slots, Writer *out);

#endif
