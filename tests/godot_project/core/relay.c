/* The core behind a pipe: a line with a count and that many words is answered by a line of words. */
#include "core.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
	static Core core;
	Writer request = { 0 };
	for (int64_t count, word; scanf("%" SCNd64, &count) == 1 && count > 0; request.count = 0) {
		while (count-- && scanf("%" SCNd64, &word) == 1) {
			put(&request, word);
		}
		const Writer *reply = core_ask(&core, request.words, request.count);
		for (size_t at = 0; at < reply->count; at++) {
			printf("%" PRId64 " ", reply->words[at]);
		}
		puts("");
		fflush(stdout);
	}
	return 0;
}
