/* Random numbers that are the same on every machine. */
#ifndef CORE_DICE_H
#define CORE_DICE_H

#include <stdint.h>

/* SplitMix64's mixing, as a number from 0 up to 1. */
static inline double unit_from(uint64_t seed) {
	seed = (seed ^ (seed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
	seed = (seed ^ (seed >> 27)) * UINT64_C(0x94D049BB133111EB);
	return (double)((seed ^ (seed >> 31)) >> 11) * 0x1p-53;
}

static inline double roll(uint64_t *dice) {
	return unit_from(*dice += UINT64_C(0x9E3779B97F4A7C15));
}

#endif
