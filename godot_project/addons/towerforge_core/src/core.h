/* The core as its callers see it: one board, and requests about it. players/core.gd writes them. */
#ifndef CORE_CORE_H
#define CORE_CORE_H

#include "cohort.h"

/* All zeros is one with no board. */
typedef struct {
	bool has_board;
	Board board;
	Game game;
	Panel *panel;
	Cohort cohort;
	Writer reply;
} Core;

/* The reply, which stands until the next request. It is empty if the request made no sense. */
const Writer *core_ask(Core *core, const int64_t *request, size_t count);
void core_free(Core *core);

#endif
