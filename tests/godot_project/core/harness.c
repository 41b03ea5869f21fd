/* Puts the core through every request on each board of its input, one a line, with no Godot. */
#include "core.h"

#include <inttypes.h>
#include <stdio.h>

enum { LOAD, MOVE, ADVANCE, PANEL_1, PANEL_2_GAME, PLAYTEST, OBSERVE, COHORT, ROADS, SURVEY, CHEAP_WINS };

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

/* Each wave is first replaced by one of two groups, which shifts all the later ones. */
static bool write_waves(void) {
	bool is_answered = ASK(NULL, COHORT, MUSTER, 1, 2, 1, 1, 1, 2, true)->count;
	for (int wave = 0; wave < least_of(core.board.wave_count, 3); wave++) {
		Writer groups = { 0 };
		Group first = core.board.groups[core.board.first_groups[wave]];
		put(&groups, 2);
		put_all(&groups, &first, sizeof first);
		put_all(&groups, &first, sizeof first);
		is_answered &= ASK(&groups, COHORT, REWRITE, wave)->count && ASK(NULL, COHORT, SHOP)->count &&
					   ASK(&groups, COHORT, GAUGE)->count && ASK(&groups, COHORT, SIFT)->count &&
					   ASK(&groups, COHORT, TRY)->count;
		put_all(&groups, (int64_t[]){ 1, 2 }, 2 * sizeof(int64_t));
		is_answered &= ASK(&groups, COHORT, PRESS)->count && !ASK(NULL, COHORT, ACCEPT)->count;
		groups.count -= 2;
		is_answered &= ASK(&groups, COHORT, TRY)->count && (wave || ASK(NULL, COHORT, CONSULT, 1)->count) &&
					   ASK(NULL, COHORT, ACCEPT)->count;
		free(groups.words);
	}
	return is_answered;
}

/* Takes the first move on offer, with the way that was found for it, until none is left. */
static bool lay_roads(int seed) {
	int64_t width = 9 + seed % 5, height = 9 + seed % 3, moves[200], count = 0;
	Writer way = { 0 };
	put(&way, 0);
	for (bool has_more = true; has_more && count < 200;) {
		Writer rest = { 0 };
		put_all(&rest, moves, (size_t)count * sizeof *moves);
		put_all(&rest, way.words, way.count * sizeof(int64_t));
		const Writer *reply = ASK(&rest, ROADS, width, height, width * height / 4, 1 + seed % 3, 0, 0, 0, seed, count);
		free(rest.words);
		if ((has_more = reply->count > 1)) {
			moves[count++] = reply->words[1];
			way.count = 0;
			put_all(&way, reply->words + 5, (size_t)(1 + reply->words[5]) * sizeof(int64_t));
		}
	}
	free(way.words);
	return count > 2;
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
				  ASK(NULL, PLAYTEST, 1, 31, 0, 10, 1, 400, 500)->count &&
				  ASK(NULL, SURVEY, EXPERT, 1, 2, true, 0)->count && ASK(NULL, CHEAP_WINS)->count && write_waves() &&
				  lay_roads(boards);
		board.count = 0;
	}
	free(board.words);
	core_free(&core);
	printf("%d boards\n", boards);
	return 0;
}
