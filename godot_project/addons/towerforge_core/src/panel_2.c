#include "panel_2.h"

/* The expert tries this many other ways in a game, unless they would take more work than this. */
#define EXPERT_TRIALS 32
#define EXPERT_WORK INT64_C(150000000)
#define RECIPE_WORK INT64_C(300000000)

/* Even in haste it searches in full on levels of up to this many waves. */
#define SHORT_LEVEL 12.0
#define USUAL_RECIPES 64

static const Style STYLES[PLAYERS] = {
	[CARELESS] = { 1, 0.95, 0.95, 1, 250, 0, 0.5, NONE, MOST_WAVES, 0 },
	[NOVICE] = { 1, 0.7, 0.7, 0.5, 100, 0, 1, NONE, MOST_WAVES, 0 },
	[REGULAR] = { 2, 0.45, 0.45, 0.12, 40, 0.2, 1, NONE, MOST_WAVES, 0 },
	[VETERAN] = { 3, 0.15, 0.15, 0, 10, 0.4, 1, NONE, MOST_WAVES, 0 },
	[EXPERT] = { 3, 0, 0, 0, 0, 0.4, 1, NONE, MOST_WAVES, 0 },
};

static inline double taste(const Style *style, int64_t subject, double bias) {
	return bias > 0 ? 1 + bias * (2 * unit_from(style->seed ^ ((uint64_t)subject * UINT64_C(0xD1B54A32D192ED03))) - 1)
					: 1;
}

static const Offer *choose(Panel *panel, const Game *game, const Style *style, uint64_t *dice) {
	Appraisal *appraisal = panel->appraisal;
	appraise(appraisal, game, (int)least_of(style->foresight + game->is_fighting, MOST_FORESIGHT));
	double budget = (double)game->gold + (game->built ? style->patience * bounty_to_come(appraisal, game) : 0);
	bool on_a_whim = style->whim > 0 && roll(dice) < style->whim;
	const Offer *best = NULL;
	double best_value = 0;
	for (size_t index = 0; index < appraisal->offer_count; index++) {
		const Offer *offer = &appraisal->offers[index];
		const Model *model = &panel->board->rules.models[offer->model];
		if ((double)model->cost > budget || offer->value < 0) {
			continue;
		}
		/* What is of no use yet is still better than idle gold. */
		double value = offer->value + 1e-15;
		if (on_a_whim && (offer->value > 0 || style->whim >= 1)) {
			value = 1 + roll(dice);
		}
		value *= taste(style, 1 + offer->slot, style->slot_bias) * taste(style, -1 - model->line, style->line_bias);
		value *= (model->parent == NONE ? 1 : style->upgrade_taste) * (model->line == style->favourite ? 3 : 1);
		value *= model->cost > game->gold ? 0.8 : 1;
		if (value > best_value) {
			best_value = value;
			best = offer;
		}
	}
	return best;
}

int64_t panel_shop(Panel *panel, Game *game, const Style *style, uint64_t *dice) {
	const Model *models = panel->board->rules.models;
	while (game_wave_at_hand(game) < style->last_wave) {
		const Offer *offer = choose(panel, game, style, dice);
		if (!offer) {
			int64_t next = NEVER;
			for (size_t index = 0; index < panel->appraisal->offer_count; index++) {
				int64_t cost = models[panel->appraisal->offers[index].model].cost;
				next = cost > game->gold ? least_of(next, cost) : next;
			}
			return next;
		}
		if (models[offer->model].cost > game->gold) {
			return models[offer->model].cost;
		}
		game_place(game, offer->slot, offer->model);
	}
	return NEVER;
}

void panel_play_wave(Panel *panel, Game *game, const Style *style, uint64_t *dice) {
	do {
		int64_t wanted = panel_shop(panel, game, style, dice);
		if (!game->is_fighting) {
			game_start_wave(game);
		}
		game_advance(game, NEVER, wanted);
		game_advance(game, style->reaction, NEVER);
	} while (game->is_fighting);
}

static void play_on(Panel *panel, Game *game, const Style *style) {
	for (uint64_t dice = style->seed; !game_is_over(game);) {
		panel_play_wave(panel, game, style, &dice);
	}
}

/* Starts a trial that gives up once it cannot end with more lives than `best`, or with all of them. */
static Game *begin_trial(Panel *panel, const Game *best, int wave) {
	game_rewind(&panel->trial, best, wave);
	panel->trial.floor = least_of(best->lives, panel->board->lives - 1);
	return &panel->trial;
}

/* Of two defeats the later is better. */
static void keep_if_better(Panel *panel, Game *best) {
	Game *trial = &panel->trial;
	if (trial->lives > best->lives || (best->lives == 0 && trial->wave > best->wave)) {
		game_swap(best, trial);
	}
}

Panel *panel_new(Board *board) {
	Panel *panel = zeros(0, sizeof(Panel));
	panel->board = board;
	panel->appraisal = appraisal_new(board);
	game_open(&panel->opening, board);
	game_open(&panel->trial, board);
	return panel;
}

void panel_free(Panel *panel) {
	if (panel) {
		appraisal_free(panel->appraisal);
		game_close(&panel->opening);
		game_close(&panel->trial);
		free(panel);
	}
}

void panel_forget(Panel *panel) {
	game_restart(&panel->opening);
	memset(panel->cheap_wins, 0, sizeof panel->cheap_wins);
	panel->has_opening = panel->has_tried_recipes = panel->is_cut_short = false;
}

static void open_plainly(Panel *panel) {
	if (!panel->has_opening) {
		int64_t before = panel->board->work;
		play_on(panel, &panel->opening, &STYLES[EXPERT]);
		panel->game_work = panel->board->work - before + 1;
		panel->has_opening = true;
	}
}

static double effort(const Panel *panel) {
	double brevity = SHORT_LEVEL / panel->board->wave_count;
	return panel->is_hasty && brevity < 1 ? brevity * brevity : 1;
}

static void try_line(Panel *panel, Recipe recipe, int64_t last_work) {
	Board *board = panel->board;
	int line = (int)board->rules.models[recipe.last].line, slots[MOST_SLOTS];
	int count = recipe_slots(board, recipe.ranked_by, slots);
	for (recipe.towers = 1; recipe.towers <= count && !panel->cheap_wins[line].towers; recipe.towers++) {
		if (board->work >= last_work) {
			panel->is_cut_short = true;
			return;
		}
		int reached = recipe_play(begin_trial(panel, &panel->opening, 0), recipe, slots, count);
		if (panel->trial.lives == board->lives) {
			panel->cheap_wins[line] = recipe;
		}
		keep_if_better(panel, &panel->opening);
		if (reached < recipe.towers || recipe.last == line) {
			return;
		}
	}
}

void panel_try_recipes(Panel *panel) {
	const Rules *rules = &panel->board->rules;
	open_plainly(panel);
	int64_t allowed = effort(panel) < 1 ? (int64_t)(USUAL_RECIPES * effort(panel)) * panel->game_work : RECIPE_WORK;
	int64_t last_work = panel->board->work + least_of(allowed, RECIPE_WORK);
	Recipe recipe;
	for (int number = 0; number < RECIPE_WAYS * rules->model_count && !panel->has_tried_recipes; number++) {
		if (recipe_numbered(panel->board, number, &recipe)) {
			try_line(panel, recipe, last_work);
		}
	}
	panel->has_tried_recipes = true;
}

bool panel_wins_by_first_wave(Panel *panel) {
	const Board *board = panel->board;
	Style style = STYLES[EXPERT];
	style.foresight = MOST_FORESIGHT;
	style.last_wave = 1;
	style.patience = 0;
	for (style.favourite = NONE; style.favourite < board->rules.model_count; style.favourite++) {
		if (style.favourite == NONE ||
			(board->rules.models[style.favourite].parent == NONE && board->allows[style.favourite])) {
			game_restart(&panel->trial);
			panel->trial.floor = board->lives - 1;
			play_on(panel, &panel->trial, &style);
			if (panel->trial.lives == board->lives) {
				return true;
			}
		}
	}
	return false;
}

Style another_way(const Rules *rules, uint64_t *dice) {
	Style style = STYLES[EXPERT];
	style.foresight = 1 + (int)(roll(dice) * MOST_FORESIGHT);
	style.slot_bias = 0.4 * roll(dice);
	style.line_bias = 0.7 * roll(dice);
	style.patience = roll(dice);
	style.upgrade_taste = 0.5 + 1.3 * roll(dice);
	if (roll(dice) < 0.35 && rules->model_count) {
		style.favourite = (int)rules->models[(int)(roll(dice) * rules->model_count)].line;
	}
	style.seed = (uint64_t)(roll(dice) * 0x1p53);
	return style;
}

/* It goes back to a wave before a loss, plays on in another style, and keeps whichever game ends better. */
static void play_ahead(Panel *panel, Game *best, uint64_t dice) {
	const Board *board = panel->board;
	open_plainly(panel);
	if (panel->opening.lives < board->lives) {
		panel_try_recipes(panel);
	}
	const Game *opening = &panel->opening;
	/* A mark past the last wave makes rewinding a copy. */
	panel->opening.marks[opening->wave] = (Mark){ opening->tick, opening->gold, opening->lives, opening->move_count };
	game_rewind(best, opening, opening->wave);
	int64_t trials = least_of((int64_t)(EXPERT_TRIALS * effort(panel)), EXPERT_WORK / panel->game_work);
	for (int64_t trial = 0; trial < trials && best->lives < board->lives; trial++) {
		int last_loss = best->wave - 1;
		while (best->losses[last_loss] == 0) {
			last_loss--;
		}
		/* Once it has bought all that it ever did, there is little left to do otherwise. */
		while (last_loss > 0 && best->move_count - best->marks[last_loss].moves == (size_t)(best->wave - last_loss)) {
			last_loss--;
		}
		Style style = another_way(&board->rules, &dice);
		int wave = 3 * trial < trials ? 0 : (int)(roll(&dice) * (last_loss + 1));
		play_on(panel, begin_trial(panel, best, wave), &style);
		keep_if_better(panel, best);
	}
}

Style style_of(int player, uint64_t seed) {
	Style style = STYLES[player];
	style.seed = (uint64_t)(unit_from(seed * PLAYERS + (uint64_t)player + 1) * 0x1p53);
	return style;
}

void panel_play(Panel *panel, Game *game, int player, uint64_t seed) {
	Style style = style_of(player, seed);
	if (player == EXPERT) {
		play_ahead(panel, game, style.seed);
	} else {
		game_restart(game);
		play_on(panel, game, &style);
	}
}
