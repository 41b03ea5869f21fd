@tool
class_name TfDice
extends RefCounted
## A seeded xorshift generator of our own, so that results outlive changes to the engine's.

const MASK: int = 0xFFFFFFFF

## The core takes this, and gives it back once it has rolled.
var state: int


func _init(first: int, second: int = 0) -> void:
	state = first_state(first, second)


## Hashing keeps neighbouring seeds from giving similar first rolls.
static func first_state(first: int, second: int) -> int:
	return ("%d/%d" % [first, second]).md5_buffer().decode_u32(0) | 1


## A whole number from 0 up to, but not including, [param bound].
func below(bound: int) -> int:
	state ^= (state << 13) & MASK
	state ^= state >> 17
	state ^= (state << 5) & MASK
	return (state * bound) >> 32


func between(least: int, most: int) -> int:
	return least + below(most - least + 1)


## [param count] rolls of [method between], without a call for each.
func several(count: int, least: int, most: int) -> PackedInt32Array:
	var rolls: PackedInt32Array = []
	for _roll: int in count:
		state ^= (state << 13) & MASK
		state ^= state >> 17
		state ^= (state << 5) & MASK
		rolls.append(least + ((state * (most - least + 1)) >> 32))
	return rolls


## From a bell curve around 0, with a spread of 1.
func normal() -> float:
	return sqrt(-2 * log((below(MASK >> 2) + 1.0) / (MASK >> 2))) * cos(TAU * below(1 << 20) / (1 << 20))


func chance(percent: int) -> bool:
	return below(100) < percent


## An index, drawn in proportion to its weight. At least one weight is above zero.
func weighted(weights: PackedInt32Array) -> int:
	var total: int = 0
	for weight: int in weights:
		total += weight
	var roll: int = below(total)
	var index: int = 0
	while roll >= weights[index]:
		roll -= weights[index]
		index += 1
	return index
