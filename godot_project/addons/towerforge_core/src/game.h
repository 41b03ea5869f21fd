/* One game on a board, as rules/game.gd defines it. It can go back to the start of any wave. */
#ifndef CORE_GAME_H
#define CORE_GAME_H

#include "battle.h"

/* With no slot it starts a wave; with no model it sells. */
typedef struct {
	int64_t tick, slot, model;
} Move;

/* A game before the purchases for a wave. */
typedef struct {
	int64_t tick, gold, lives;
	size_t moves;
} Mark;

typedef struct {
	Board *board;
	int64_t tick, gold, lives;
	/* A game that is only tried out ends when it is down to this many lives. */
	int64_t floor;
	int wave, built;
	bool is_fighting;
	int *towers;
	int64_t *losses;
	Mark *marks;
	Move *moves;
	size_t move_count, move_room;
	Battle battle;
} Game;

void game_open(Game *game, Board *board);
void game_close(Game *game);
void game_restart(Game *game);
/* Makes `game` what `other` was before the purchases for `wave`. */
void game_rewind(Game *game, const Game *other, int wave);
void game_swap(Game *game, Game *other);

/* Whatever the gold. */
bool game_may_place(const Game *game, int slot, int model);
/* The move must be one that the game allows. */
void game_place(Game *game, int slot, int model);
void game_start_wave(Game *game);
/* Plays up to `ticks` of the running wave, but not past the tick in which the player comes to have `gold`. */
void game_advance(Game *game, int64_t ticks, int64_t gold);
bool game_is_mined(const Game *game, int resource);
int64_t game_income(const Game *game);

/* In the words of TfGame.state(). A restored game has no past. */
void game_save(const Game *game, Writer *out);
void game_restore(Game *game, Reader *in);
void game_put_moves(const Game *game, Writer *out);

static inline bool game_is_over(const Game *game) {
	return game->lives <= game->floor || (!game->is_fighting && game->wave == game->board->wave_count);
}

/* The wave that runs, or else the next. */
static inline int game_wave_at_hand(const Game *game) {
	return game->wave - game->is_fighting;
}

#endif
