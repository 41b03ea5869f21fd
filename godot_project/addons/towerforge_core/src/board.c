#include "board.h"

#define MOST_SIDE 4096
#define MOST_ROAD_CELLS 4096
#define MOST_GROUPS 500

static void load_rules(Rules *rules, Reader *in) {
	take_into(in, &rules->economy, sizeof rules->economy);
	size_t models = (size_t)(rules->model_count = (int)take_within(in, 0, MOST_MODELS));
	size_t kinds = (size_t)(rules->kind_count = (int)take_within(in, 1, MOST_KINDS));
	take_into(in, rules->models = zeros(models, sizeof(Model)), models * sizeof(Model));
	take_into(in, rules->kinds = zeros(kinds, sizeof(Kind)), kinds * sizeof(Kind));
	take_into(in, rules->hits = zeros(models * kinds, sizeof(Hit)), models * kinds * sizeof(Hit));
	for (size_t model = 0; model < models; model++) {
		rules->has_boosts |= rules->models[model].boost_damage || rules->models[model].boost_rate;
	}
	for (size_t kind = 0; kind < kinds; kind++) {
		rules->has_hidden |= rules->kinds[kind].hidden != 0;
	}
}

static Place *load_places(Reader *in, int count, int width) {
	Place *places = zeros((size_t)count, sizeof(Place));
	for (int index = 0; index < count; index++) {
		int cell = (int)take_within(in, 0, (int64_t)width * MOST_SIDE);
		places[index] = (Place){ cell % width, cell / width };
	}
	return places;
}

void board_rewrite(Board *board, int wave, Reader *in) {
	int count = (int)take_within(in, 0, MOST_GROUPS), first = board->first_groups[wave];
	int after = board->first_groups[wave + 1], later = board->first_groups[board->wave_count] - after;
	board->groups = grown(board->groups, &board->group_room, (size_t)(first + count + later), sizeof(Group));
	memmove(board->groups + first + count, board->groups + after, (size_t)later * sizeof(Group));
	for (Group *group = board->groups + first; group < board->groups + first + count; group++) {
		group->kind = take_within(in, 0, board->rules.kind_count - 1);
		group->count = take_within(in, 1, 1 << 20);
		group->health = take_within(in, 1, MOST_HEALTH);
		group->scale = take_within(in, 0, INT64_MAX);
		group->road = take_within(in, 0, board->road_count);
		group->gap = take_within(in, 0, INT32_MAX);
		group->delay = take_within(in, 0, INT32_MAX);
	}
	for (int next = wave + 1; next <= board->wave_count; next++) {
		board->first_groups[next] += first + count - after;
	}
}

bool board_load(Board *board, Reader *in) {
	board->reports_progress = take(in) != 0;
	load_rules(&board->rules, in);
	int width = (int)take_within(in, 1, MOST_SIDE);
	board->gold = take_within(in, 0, MOST_GOLD);
	board->lives = take_within(in, 1, INT32_MAX);
	board->road_count = (int)take_within(in, 1, MOST_ROADS);
	board->slot_count = (int)take_within(in, 0, MOST_SLOTS);
	board->resource_count = (int)take_within(in, 0, MOST_SLOTS);
	for (int road = 0; road < board->road_count; road++) {
		board->road_starts[road + 1] = board->step_count += (int)take_within(in, 1, MOST_ROAD_CELLS);
	}
	board->route = load_places(in, board->step_count, width);
	board->slots = load_places(in, board->slot_count, width);
	board->resources = load_places(in, board->resource_count, width);
	board->heights = zeros((size_t)board->slot_count, sizeof(int));
	for (int slot = 0; slot < board->slot_count; slot++) {
		board->heights[slot] = (int)take_within(in, 0, UINT8_MAX);
	}
	int64_t lines = take_within(in, NONE, MOST_MODELS);
	memset(board->allows, lines == NONE, sizeof board->allows);
	for (int64_t line = 0; line < lines; line++) {
		board->allows[take_within(in, 0, MOST_MODELS - 1)] = true;
	}
	board->wave_count = (int)take_within(in, 1, MOST_WAVES);
	for (int wave = 0; wave < board->wave_count; wave++) {
		board_rewrite(board, wave, in);
	}
	board->covers = zeros((size_t)(board->slot_count * board->rules.model_count), sizeof(Cover));
	return !in->failed;
}

void board_free(Board *board) {
	for (int index = 0; board->covers && index < board->slot_count * board->rules.model_count; index++) {
		free(board->covers[index].entries);
	}
	void *owned[] = { board->rules.models, board->rules.kinds, board->rules.hits, board->route, board->slots,
					  board->resources,	   board->heights,	   board->groups,	  board->covers };
	for (size_t index = 0; index < sizeof owned / sizeof *owned; index++) {
		free(owned[index]);
	}
	*board = (Board){ 0 };
}

static bool acts_on(const Board *board, int slot, const Model *model, const Cover *cover, int step) {
	if (model->blockers) {
		return distance(cover->post, board->route[step]) == 0;
	}
	int apart = distance(board->slots[slot], board->route[step]);
	return apart <= cover->far && apart >= model->near;
}

Cover *board_survey(Board *board, int slot, int model) {
	const Model *arms = &board->rules.models[model];
	Cover *cover = &board->covers[slot * board->rules.model_count + model];
	int64_t reach = arms->reach + board->heights[slot] * board->rules.economy.reach_per_height;
	*cover = (Cover){ .is_surveyed = true, .far = (int)(reach * reach / (WHOLE * WHOLE)), .post = { NONE, NONE } };
	int least = cover->far + 1;
	for (int step = 0; arms->blockers && step < board->step_count; step++) {
		int apart = distance(board->slots[slot], board->route[step]);
		cover->steps += apart <= cover->far && apart >= arms->near;
		if (apart < least && apart >= arms->near) {
			least = apart;
			cover->post = board->route[step];
		}
	}
	for (int road = 0; road < board->road_count; road++) {
		int steps = 0;
		for (int step = board->road_starts[road]; step < board->road_starts[road + 1]; step++) {
			steps += acts_on(board, slot, arms, cover, step);
		}
		cover->by_road[road] = steps;
		cover->steps += arms->blockers ? 0 : steps;
	}
	return cover;
}

const int *board_entries(Board *board, int slot, int model) {
	Cover *cover = board_cover(board, slot, model);
	if (!cover->entries) {
		cover->entries = zeros((size_t)board->step_count, sizeof(int));
		for (int road = 0; road < board->road_count; road++) {
			int entry = NONE;
			for (int step = board->road_starts[road + 1] - 1; step >= board->road_starts[road]; step--) {
				entry = acts_on(board, slot, &board->rules.models[model], cover, step) ? step : entry;
				cover->entries[step] = entry;
			}
		}
	}
	return cover->entries;
}
