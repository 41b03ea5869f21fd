/* Requests and replies are lists of 64-bit words. */
#ifndef CORE_WORDS_H
#define CORE_WORDS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* After a failure it goes on giving harmless values. */
typedef struct {
	const int64_t *at, *end;
	bool failed;
} Reader;

typedef struct {
	int64_t *words;
	size_t count, room;
} Writer;

static inline int64_t least_of(int64_t a, int64_t b) {
	return a < b ? a : b;
}

static inline int64_t most_of(int64_t a, int64_t b) {
	return a > b ? a : b;
}

/* As in the engine itself, running out of memory is the end. */
static inline void *present(void *memory) {
	if (!memory) {
		abort();
	}
	return memory;
}

static inline void *zeros(size_t count, size_t size) {
	return present(calloc(count + 1, size));
}

/* `items`, with room for at least `count` of them. */
static inline void *grown(void *items, size_t *room, size_t count, size_t size) {
	if (count <= *room && items) {
		return items;
	}
	*room = 2 * count + 16;
	return present(realloc(items, *room * size));
}

static inline int64_t take_within(Reader *in, int64_t least, int64_t most) {
	if (in->at == in->end || *in->at < least || *in->at > most) {
		in->failed = true;
		return least;
	}
	return *in->at++;
}

static inline int64_t take(Reader *in) {
	return take_within(in, INT64_MIN, INT64_MAX);
}

/* Fills structs that hold nothing but words. */
static inline void take_into(Reader *in, void *structs, size_t bytes) {
	if ((size_t)(in->end - in->at) < bytes / sizeof(int64_t)) {
		in->failed = true;
	} else {
		memcpy(structs, in->at, bytes);
		in->at += bytes / sizeof(int64_t);
	}
}

static inline void put_all(Writer *out, const void *source, size_t bytes) {
	size_t count = (bytes + sizeof(int64_t) - 1) / sizeof(int64_t);
	out->words = grown(out->words, &out->room, out->count + count + 1, sizeof(int64_t));
	out->words[out->count + bytes / sizeof(int64_t)] = 0;
	if (bytes) {
		memcpy(out->words + out->count, source, bytes);
	}
	out->count += count;
}

static inline void put(Writer *out, int64_t word) {
	put_all(out, &word, sizeof word);
}

/* In billionths. */
static inline void put_share(Writer *out, double share) {
	put(out, (int64_t)(share * 1e9 + 0.5));
}

#endif
