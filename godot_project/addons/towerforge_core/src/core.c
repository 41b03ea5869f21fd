#include "core.h"

#include "defence.h"
#include "observation.h"
#include "panel_1.h"
#include "playtest.h"
#include "road_search.h"
#include "survey.h"

enum {
	LOAD,
	MOVE,
	ADVANCE,
	PANEL_1,
	PANEL_2_GAME,
	PLAYTEST,
	OBSERVE,
	COHORT,
	ROADS,
	SURVEY,
	CHEAP_WINS,
	DEFEND_1,
	DEFEND_2
};

void core_free(Core *core) {
	if (core->has_board) {
		cohort_free(&core->cohort);
		panel_free(core->panel);
		game_close(&core->game);
	}
	board_free(&core->board);
	free(core->reply.words);
	*core = (Core){ 0 };
}

static Panel *panel_of(Core *core) {
	return core->panel = core->panel ? core->panel : panel_new(&core->board);
}

static void move(Game *game, Reader *in) {
	const Board *board = game->board;
	int slot = (int)take_within(in, NONE, board->slot_count - 1);
	int model = (int)take_within(in, NONE, board->rules.model_count - 1);
	game_restore(game, in);
	if (in->failed || game_is_over(game)) {
		in->failed = true;
	} else if (slot == NONE && !game->is_fighting) {
		game_start_wave(game);
	} else if (slot != NONE && game_may_place(game, slot, model) &&
			   (model == NONE || board->rules.models[model].cost <= game->gold)) {
		game_place(game, slot, model);
	} else {
		in->failed = true;
	}
}

static void answer(Core *core, int64_t request, Reader *in, Writer *out) {
	Game *game = &core->game;
	if (request == MOVE) {
		move(game, in);
		game_save(game, out);
	} else if (request == ADVANCE) {
		int64_t ticks = take_within(in, 0, NEVER), gold = take_within(in, 0, NEVER);
		game_restore(game, in);
		game_advance(game, in->failed ? 0 : ticks, gold);
		game_save(game, out);
	} else if (request == PANEL_1) {
		panel_1_play(&core->board, in, out);
	} else if (request == PANEL_2_GAME) {
		int player = (int)take_within(in, 0, PLAYERS - 1);
		panel_of(core)->is_hasty = false;
		panel_play(panel_of(core), game, player, (uint64_t)take(in));
		game_put_moves(game, out);
		game_save(game, out);
	} else if (request == PLAYTEST) {
		playtest(panel_of(core), in, out);
	} else if (request == SURVEY) {
		survey(panel_of(core), in, out);
	} else if (request == CHEAP_WINS) {
		survey_cheap_wins(panel_of(core), out);
	} else if (request == COHORT) {
		cohort_answer(&core->cohort, panel_of(core), in, out);
	} else if (request == DEFEND_1) {
		defend_1(game, in, out);
	} else if (request == DEFEND_2) {
		defend_2(panel_of(core)->appraisal, game, (int)take_within(in, 1, MOST_MODELS), in, out);
	} else {
		int choices = (int)take_within(in, 1, MOST_MODELS);
		game_restore(game, in);
		Market market = survey_market(panel_of(core)->appraisal, game);
		put(out, market.next_price);
		put(out, market.affordable);
		observe(core->panel->appraisal, game, &market, core->board.slot_count, choices, out);
	}
}

const Writer *core_ask(Core *core, const int64_t *words, size_t count) {
	Reader in = { words, count ? words + count : words, false };
	int64_t request = take_within(&in, LOAD, DEFEND_2);
	core->reply.count = 0;
	if (request == LOAD) {
		core_free(core);
		core->has_board = board_load(&core->board, &in);
		if (core->has_board) {
			game_open(&core->game, &core->board);
			put(&core->reply, true);
		}
	} else if (request == ROADS) {
		road_search(&in, &core->reply);
	} else if (core->has_board) {
		answer(core, request, &in, &core->reply);
	}
	core->reply.count = in.failed ? 0 : core->reply.count;
	return &core->reply;
}
