/* The moves after which roads can still be finished as asked, each with a way of finishing them. */
#ifndef CORE_ROAD_SEARCH_H
#define CORE_ROAD_SEARCH_H

#include "words.h"

/* The request of designer/road_search.gd, which says what it gives. */
void road_search(Reader *in, Writer *out);

#endif
