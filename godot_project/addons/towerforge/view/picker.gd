@tool
class_name TfPicker
extends RefCounted
## Finds what lies under a ray, from the level's heights, with no physics.

const TOWER: AABB = AABB(Vector3(-0.3, 0, -0.3), Vector3(0.6, 0.95, 0.6))


## The first cell that the ray meets, or -1. A cliff belongs to the cell on top of it.
static func cell(level: TfLevel, origin: Vector3, direction: Vector3) -> int:
	var grid: TfGrid = TfGrid.new(level)
	for height: int in range(TfLevel.MAX_HEIGHT, -1, -1):
		var hit: Variant = Plane(Vector3.UP, height * TfGrid.STEP).intersects_ray(origin, direction)
		var found: int = -1 if hit == null else grid.cell_under(hit)
		if found >= 0 and level.heights[found] >= height:
			return found
	return -1


## The slot that the ray meets, or whose tower it meets, or -1.
static func slot(game: TfGame, origin: Vector3, direction: Vector3) -> int:
	var level: TfLevel = game.board.level
	var grid: TfGrid = TfGrid.new(level)
	var found: int = level.slots.find(cell(level, origin, direction))
	if found >= 0:
		return found
	var nearest: float = INF
	for index: int in game.towers.size():
		var from: Vector3 = origin - grid.slot_position(index)
		if game.towers[index] != TfGame.EMPTY and from.length() < nearest:
			if TOWER.intersects_ray(from, direction) != null:
				nearest = from.length()
				found = index
	return found
