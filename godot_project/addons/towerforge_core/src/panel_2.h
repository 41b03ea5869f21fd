/* The players of panel 2, and the recipes that they are held against. */
#ifndef CORE_PANEL_2_H
#define CORE_PANEL_2_H

#include "appraisal.h"
#include "dice.h"

enum { CARELESS, NOVICE, REGULAR, VETERAN, EXPERT, PLAYERS };

/* How someone plays. */
typedef struct {
	/* How many waves it reads. */
	int foresight;
	/* How far it misjudges each slot and each line, for a whole game. */
	double slot_bias, line_bias;
	/* The chance that a purchase is made at random. Whoever always buys so does not ask if it is of use. */
	double whim;
	/* The ticks between having the gold and spending it. */
	int reaction;
	/* The share of a wave's bounty that it will wait for, to buy something better. */
	double patience;
	/* What it thinks of upgrades, and a line that it thinks much more of. */
	double upgrade_taste;
	int favourite;
	/* It buys nothing once this many waves are over. */
	int last_wave;
	uint64_t seed;
} Style;

/* One line of towers, upgraded towards `last`, on the slots that cover most. */
typedef struct {
	int last;
	/* How many it builds before it upgrades any. */
	int towers;
	bool buys_in_waves, finishes_each;
	/* Slots are ranked by what this model covers: the line's first, or `last`. */
	int ranked_by;
} Recipe;

#define RECIPE_WAYS 8

/* Numbers run up to RECIPE_WAYS for each model. Returns whether this one is a recipe; its `towers` are left open. */
bool recipe_numbered(const Board *board, int number, Recipe *recipe);

typedef struct {
	Board *board;
	Appraisal *appraisal;
	/* The best game that needs no dice. Each of the expert's games sets out to better it. */
	Game opening;
	Game trial;
	/* For a quick look, the longer the level, the less the expert searches. */
	bool is_hasty;
	bool has_opening, has_tried_recipes;
	/* The work of one ordinary game. */
	int64_t game_work;
	/* For each line, a recipe that loses no life; it has no towers if there is none. */
	Recipe cheap_wins[MOST_MODELS];
	/* The level was too long for every recipe to be tried. */
	bool is_cut_short;
} Panel;

Panel *panel_new(Board *board);
void panel_free(Panel *panel);
/* After the board's waves have changed. */
void panel_forget(Panel *panel);
void panel_play(Panel *panel, Game *game, int player, uint64_t seed);
Style style_of(int player, uint64_t seed);
/* One of the styles in which the expert tries to do better. */
Style another_way(const Rules *rules, uint64_t *dice);
/* Buys what it will, and returns the gold at which it looks again. */
int64_t panel_shop(Panel *panel, Game *game, const Style *style, uint64_t *dice);
void panel_play_wave(Panel *panel, Game *game, const Style *style, uint64_t *dice);
/* Fills `cheap_wins`. */
void panel_try_recipes(Panel *panel);
/* Whether a player that buys nothing after the first wave can lose no life. */
bool panel_wins_by_first_wave(Panel *panel);

/* recipes.c. It plays on until the game is over, and returns the most towers that it had before an upgrade. */
int recipe_play(Game *game, Recipe recipe, const int *slots, int slot_count);
void recipe_play_wave(Game *game, Recipe recipe, const int *slots, int slot_count);
/* The slots from which `model` is of use, the best first. Returns how many. */
int recipe_slots(Board *board, int model, int *slots);

#endif
