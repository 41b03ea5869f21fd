@tool
class_name TfUnits
extends RefCounted
## The whole numbers in which a game is played. They are fine enough for no figure to be rounded away.

## Times are in milliseconds. Reloads, which boosts divide, are in thousandths of those.
const TICK: int = 100
const FINE: int = 1000
## One cell of road, and one point of health or damage. Rates are for each millisecond.
const CELL: int = 1_000_000_000
const POINT: int = 1_000_000
## A share of 1, and a reach of one cell.
const WHOLE: int = 1000
## A scale of 1, by which a group's health is multiplied.
const UNSCALED: int = 1_000_000
## Sums stop here instead of overflowing.
const MOST_HEALTH: int = 100_000_000_000 * POINT
const MOST_GOLD: int = 1_000_000_000_000_000
const MOST_BOOST: int = 10 * WHOLE


static func share(amount: int, thousandths: int) -> int:
	return amount / WHOLE * thousandths + amount % WHOLE * thousandths / WHOLE


static func scaled(health: int, scale: int) -> int:
	return int(minf(float(health) * float(scale) / UNSCALED, MOST_HEALTH))


## The greatest squared distance between cells that lies within [param reach].
static func squared(reach: int) -> int:
	return reach * reach / (WHOLE * WHOLE)


## When something that was [param due] and happens [param now] is next due.
## What fell between two ticks is carried over. Time spent waiting is not.
static func next_due(due: int, now: int, period: int, tick: int = TICK) -> int:
	return (now if due <= now - tick else due) + period


## How much of the tick that ends [param now] lay before [param until].
static func part_of_tick(until: int, now: int) -> int:
	return clampi(until - now + TICK, 0, TICK)
