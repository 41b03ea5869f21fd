/* A set number of one player's games, and what happened in them. analysis/sample.gd reads the replies. */
#ifndef CORE_SURVEY_H
#define CORE_SURVEY_H

#include "panel_2.h"

void survey(Panel *panel, Reader *in, Writer *out);
/* The moves of each cheap win, in the order in which a playtest lists them. */
void survey_cheap_wins(Panel *panel, Writer *out);

#endif
