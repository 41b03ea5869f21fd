/* Puts the core through every request on each board of its input, one a line, with no Godot. */
#include "core.h"

#include <inttypes.h>
#include <stdio.h>

enum { LOAD, MOVE, ADVANCE, PANEL_1, PANEL_2_GAME, PLAYTEST, OBSERVE };

/* The words of a request, and then those of `rest`. */
#define ASK(rest, ...) ask((int64_t[]){ __VA_ARGS__ }, sizeof((int64_t[]){ __VA_ARGS__ }), rest)

static Core core;

static const Writer *ask(const int64_t *head, size_t bytes, const Writer *rest) {
	Writer request = { 0 };
	put_all(&request, head, bytes);
	if (rest) {
		put_all(&request, rest->words, rest->count * sizeof(int64_t));
	}
	const Writer *reply = core_ask(&core, request.words, request.count);
	free(request.words);
	return reply;
}

static void keep(Writer *state, const Writer *reply) {
	if (reply->count) {
		state->count = 0;
		put_all(state, reply->words, reply->count * sizeof(int64_t));
	}
}

static void play_at_random(void) {
	Writer state = { 0 };
	game_restart(&core.game);
	game_save(&core.game, &state);
	for (int step = 0; step < 300; step++) {
		int slot = rand() % (core.board.slot_count + 1) - 1, model = rand() % (core.board.rules.model_count + 1) - 1;
		keep(&state, ASK(&state, MOVE, slot, model));
		keep(&state, ASK(&state, ADVANCE, rand() % 20, NEVER));
		ASK(&state, OBSERVE, 6);
		Writer cut = { state.words, (size_t)rand() % state.count, 0 };
		if (ASK(&cut, ADVANCE, 5, NEVER)->count) {
			abort();
		}
	}
	free(state.words);
}

int main(void) {
	Writer board = { 0 };
	int boards = 0;
	for (int64_t word; scanf("%" SCNd64, &word) == 1;) {
		put(&board, word);
		if (getchar() != '\n') {
			continue;
		}
		Writer cut = { board.words, (size_t)rand() % board.count, 0 };
		if (ASK(&cut, LOAD, 0)->count || !ASK(&board, LOAD, 0)->count) {
			abort();
		}
		play_at_random();
		boards += ASK(NULL, PANEL_1, 3, 10, 5, 0, 10, 12345)->count && ASK(NULL, PANEL_2_GAME, EXPERT, 1)->count &&
				  ASK(NULL, PLAYTEST, 1, 31, 0, 10, 1, 400, 500)->count;
		board.count = 0;
	}
	free(board.words);
	core_free(&core);
	printf("%d boards\n", boards);
	return 0;
}
