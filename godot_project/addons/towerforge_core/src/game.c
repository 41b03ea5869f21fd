#include "game.h"

#include <stdio.h>
#include <time.h>

void game_open(Game *game, Board *board) {
	*game = (Game){
		.board = board,
		.towers = zeros((size_t)board->slot_count, sizeof(int)),
		.losses = zeros((size_t)board->wave_count, sizeof(int64_t)),
		.marks = zeros((size_t)board->wave_count + 1, sizeof(Mark)),
	};
	battle_open(&game->battle, board);
	game_restart(game);
}

void game_close(Game *game) {
	battle_close(&game->battle);
	free(game->towers);
	free(game->losses);
	free(game->marks);
	free(game->moves);
}

static void mark(Game *game) {
	game->marks[game->wave] = (Mark){ game->tick, game->gold, game->lives, game->move_count };
}

static void stand(Game *game, int slot, int model) {
	game->built += (model != NONE) - (game->towers[slot] != NONE);
	game->towers[slot] = model;
}

static void note(Game *game, Move move) {
	game->moves = grown(game->moves, &game->move_room, game->move_count + 1, sizeof(Move));
	game->moves[game->move_count++] = move;
}

void game_restart(Game *game) {
	game->tick = game->floor = game->wave = game->built = 0;
	game->move_count = 0;
	game->is_fighting = false;
	game->gold = game->board->gold;
	game->lives = game->board->lives;
	memset(game->losses, 0, (size_t)game->board->wave_count * sizeof(int64_t));
	for (int slot = 0; slot < game->board->slot_count; slot++) {
		game->towers[slot] = NONE;
	}
	mark(game);
}

void game_rewind(Game *game, const Game *other, int wave) {
	Mark then = other->marks[wave];
	game_restart(game);
	game->wave = wave;
	game->tick = then.tick;
	game->gold = then.gold;
	game->lives = then.lives;
	memcpy(game->losses, other->losses, (size_t)wave * sizeof(int64_t));
	memcpy(game->marks, other->marks, (size_t)(wave + 1) * sizeof(Mark));
	for (size_t index = 0; index < then.moves; index++) {
		Move move = other->moves[index];
		note(game, move);
		if (move.slot != NONE) {
			stand(game, (int)move.slot, (int)move.model);
		}
	}
}

void game_swap(Game *game, Game *other) {
	Game kept = *game;
	*game = *other;
	*other = kept;
}

bool game_may_place(const Game *game, int slot, int model) {
	const Board *board = game->board;
	if (model == NONE || game->towers[slot] != NONE) {
		return game->towers[slot] != NONE && (model == NONE || board->rules.models[model].parent == game->towers[slot]);
	}
	return board->rules.models[model].parent == NONE && board->allows[model] &&
		   game->built < board->rules.economy.max_towers;
}

static void earn(Game *game, int64_t amount) {
	game->gold = least_of(game->gold + amount, MOST_GOLD);
}

void game_place(Game *game, int slot, int model) {
	const Rules *rules = &game->board->rules;
	if (model == NONE) {
		earn(game, share_of(rules->models[game->towers[slot]].invested, rules->economy.sell_share));
	} else {
		earn(game, -rules->models[model].cost);
	}
	stand(game, slot, model);
	note(game, (Move){ game->tick, slot, model });
	if (game->is_fighting) {
		battle_arm(&game->battle, slot, game->towers);
	}
}

/* The bridge tells a long game from a hung engine by this line. */
static void report_progress(void) {
	static _Thread_local time_t last;
	time_t now = time(NULL);
	if (now != last) {
		last = now;
		puts("still playing");
		fflush(stdout);
	}
}

void game_start_wave(Game *game) {
	game->board->waves_begun++;
	note(game, (Move){ game->tick, NONE, NONE });
	battle_begin(&game->battle, game->wave++, game->towers);
	game->is_fighting = true;
	if (game->board->reports_progress) {
		report_progress();
	}
}

bool game_is_mined(const Game *game, int resource) {
	for (int slot = 0; slot < game->board->slot_count; slot++) {
		if (game->towers[slot] != NONE && touches(game->board->slots[slot], game->board->resources[resource])) {
			return true;
		}
	}
	return false;
}

int64_t game_income(const Game *game) {
	const Board *board = game->board;
	int64_t total = board->rules.economy.wave_bonus + share_of(game->gold, board->rules.economy.interest);
	for (int slot = 0; slot < board->slot_count; slot++) {
		total += game->towers[slot] == NONE ? 0 : board->rules.models[game->towers[slot]].income;
	}
	for (int resource = 0; resource < board->resource_count; resource++) {
		total += game_is_mined(game, resource) ? board->rules.economy.resource_income : 0;
	}
	return total;
}

void game_advance(Game *game, int64_t ticks, int64_t gold) {
	Battle *battle = &game->battle;
	if (!game->is_fighting) {
		return;
	}
	int64_t before = battle->tick, wanted = gold >= NEVER ? INT64_MAX : gold - game->gold;
	battle_run(battle, before + ticks, game->lives - game->floor, wanted);
	int64_t lost = least_of(battle->lives_lost, game->lives);
	game->tick += battle->tick - before;
	game->lives -= lost;
	game->losses[game->wave - 1] += lost;
	earn(game, battle->bounty);
	battle->bounty = battle->lives_lost = 0;
	game->is_fighting = game->lives > game->floor && !battle_is_cleared(battle);
	if (!game->is_fighting && game->lives > game->floor) {
		earn(game, game_income(game));
		mark(game);
	}
}

void game_save(const Game *game, Writer *out) {
	int64_t head[] = { game->tick, game->wave, game->gold, game->lives };
	put_all(out, head, sizeof head);
	for (int slot = 0; slot < game->board->slot_count; slot++) {
		put(out, game->towers[slot]);
	}
	put_all(out, game->losses, (size_t)game->board->wave_count * sizeof(int64_t));
	put(out, game->is_fighting);
	if (game->is_fighting) {
		battle_save(&game->battle, out);
	}
}

void game_restore(Game *game, Reader *in) {
	const Board *board = game->board;
	game_restart(game);
	game->tick = take_within(in, 0, NEVER);
	game->wave = (int)take_within(in, 0, board->wave_count);
	game->gold = take_within(in, 0, MOST_GOLD);
	game->lives = take_within(in, 0, INT32_MAX);
	for (int slot = 0; slot < board->slot_count; slot++) {
		stand(game, slot, (int)take_within(in, NONE, board->rules.model_count - 1));
	}
	take_into(in, game->losses, (size_t)board->wave_count * sizeof(int64_t));
	game->is_fighting = take_within(in, 0, game->wave > 0) != 0;
	if (game->is_fighting) {
		battle_begin(&game->battle, game->wave - 1, game->towers);
		battle_restore(&game->battle, in);
	}
}

void game_put_moves(const Game *game, Writer *out) {
	put(out, (int64_t)game->move_count);
	put_all(out, game->moves, game->move_count * sizeof(Move));
}
