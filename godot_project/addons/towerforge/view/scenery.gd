@tool
class_name TfScenery
extends RefCounted
## A level as a tree of ordinary mesh nodes. Gameplay data is in each node's "extras" metadata.

const GROUPS: Array[String] = ["Roads", "Slots", "Spawns", "Bases", "Resources", "Scenery"]


## [param with_towers] stands the level's tower skin, if it has one, on every slot.
static func build(level: TfLevel, with_towers: bool = false) -> Node3D:
	var layout: TfLayout = TfLayout.new(level)
	var root: Node3D = Node3D.new()
	root.name = "Level"
	root.add_child(_terrain(level, layout))
	root.add_child(TfUnderside.sculpt(layout.theme, level.width, level.height).node("Underside"))
	if not layout.tufts.is_empty():
		root.add_child(_merged("Tufts", layout.tufts, layout.grid))
	for title: String in GROUPS:
		var group: Node3D = Node3D.new()
		group.name = title
		root.add_child(group)
	_add_roads(root.get_node("Roads"), level, layout)
	_add_ends(root, level, layout)
	_add_cover(root, level, layout)
	for slot: Node in root.get_node("Slots").get_children():
		if slot.has_node("Tower") and not with_towers:
			slot.get_node("Tower").free()
	return root


## The exact [code]triangles[/code] and [code]draw_calls[/code] of [method build] with its towers.
## [code]model_triangles[/code] are those of them that come from a pack's files.
static func cost(level: TfLevel) -> Dictionary:
	var layout: TfLayout = TfLayout.new(level)
	var vertices: int = _vertex_count(layout.tufts.values())
	var total: Vector3i = Vector3i(TfUnderside.triangle_count(level.width, level.height), 0, 2)
	total.z += mini(layout.tufts.size(), 1)
	if layout.theme.pack.tiles.has_ground():
		var ground: TfTiledGround = TfTiledGround.new(level, layout)
		vertices += ground.cliffs.vertices.size()
		total += (
			TfTilePiece.cost_of(ground.tiles.values())
			- Vector3i(0, 0, int(ground.cliffs.vertices.is_empty()))
		)
	else:
		vertices += _vertex_count(layout.terrain)
	for tiles: Dictionary in layout.roads:
		var sculpted: Array = _only(tiles, false).values()
		vertices += _vertex_count(sculpted)
		total += TfTilePiece.cost_of(_only(tiles, true).values()) + Vector3i(0, 0, mini(sculpted.size(), 1))
	for piece: TfPiece in layout.cover.values():
		total += piece.cost()
	total += TfLandmarks.portal(layout.theme).cost() * layout.spawns.size()
	total += TfLandmarks.castle(layout.theme).cost() * layout.bases.size()
	return {"triangles": total.x + vertices / 3, "model_triangles": total.y, "draw_calls": total.z}


static func _vertex_count(pieces: Array) -> int:
	var count: int = 0
	for piece: TfPiece in pieces:
		count += piece.vertices.size()
	return count


## Of pieces by cell, those that are a pack's tiles, or the others.
static func _only(pieces: Dictionary, are_tiles: bool) -> Dictionary:
	var chosen: Dictionary = {}
	for cell: int in pieces:
		if (pieces[cell] is TfTilePiece) == are_tiles:
			chosen[cell] = pieces[cell]
	return chosen


static func _terrain(level: TfLevel, layout: TfLayout) -> Node3D:
	var node: Node3D
	if layout.theme.pack.tiles.has_ground():
		var ground: TfTiledGround = TfTiledGround.new(level, layout)
		node = Node3D.new() if ground.cliffs.vertices.is_empty() else ground.cliffs.node("Terrain")
		_add_tiles(node, ground.tiles, layout.grid)
	else:
		var whole: TfPiece = TfPiece.new("Terrain")
		for corner: int in layout.terrain.size():
			whole.append(
				layout.terrain[corner], Vector3(corner % (level.width + 1), 0, corner / (level.width + 1))
			)
		node = whole.node("Terrain")
	node.name = "Terrain"
	var extras: Dictionary = {"size": [level.width, level.height], "theme": level.theme}
	node.set_meta("extras", extras.merged({"cell_size": 1, "height_step": TfGrid.STEP}))
	return node


static func _merged(title: String, pieces: Dictionary, grid: TfGrid) -> MeshInstance3D:
	var whole: TfPiece = TfPiece.new(title)
	for cell: int in pieces:
		whole.append(pieces[cell], grid.centre(cell))
	return whole.node(title)


static func _add_tiles(node: Node, tiles: Dictionary, grid: TfGrid) -> void:
	if not tiles.is_empty():
		node.add_child(TfTilePiece.merged("Tiles", tiles, grid))


static func _add_roads(group: Node, level: TfLevel, layout: TfLayout) -> void:
	for index: int in level.roads.size():
		var title: String = "Road%d" % (index + 1)
		var tiles: Dictionary = _only(layout.roads[index], false)
		var node: Node3D = Node3D.new() if tiles.is_empty() else _merged(title, tiles, layout.grid)
		node.name = title
		_add_tiles(node, _only(layout.roads[index], true), layout.grid)
		var cells: Array[Array] = []
		var waypoints: Array[Array] = []
		for step: int in level.roads[index].size():
			cells.append(_pair(level, level.roads[index][step]))
			waypoints.append(_triple(layout.grid.road_position(index, step)))
		node.set_meta("extras", {"road": index, "cells": cells, "waypoints": waypoints})
		group.add_child(node)


static func _add_ends(root: Node, level: TfLevel, layout: TfLayout) -> void:
	for cell: int in layout.spawns:
		var portal: Node3D = TfLandmarks.portal(layout.theme).node("Spawn", layout.spawn_transform(cell))
		_add(root.get_node("Spawns"), portal, _about(level, cell).merged({"roads": layout.spawns[cell]}))
	for cell: int in layout.bases:
		var castle: Node3D = TfLandmarks.castle(layout.theme).node("Base", layout.base_transform(cell))
		var extras: Dictionary = {"roads": layout.bases[cell], "lives": level.lives}
		_add(root.get_node("Bases"), castle, _about(level, cell).merged(extras))


static func _add_cover(root: Node, level: TfLevel, layout: TfLayout) -> void:
	for slot: int in level.slots.size():
		var cell: int = level.slots[slot]
		var extras: Dictionary = {"slot": slot, "tower_position": _triple(layout.grid.slot_position(slot))}
		_add(root.get_node("Slots"), _stood("Slot", cell, layout), _about(level, cell).merged(extras))
	for cell: int in layout.cover:
		var title: String = TfLevel.GROUND_NAMES[level.ground[cell]].capitalize()
		if level.ground[cell] != TfLevel.Ground.SLOT:
			title = "Prop" if title in ["Open", "Water"] else title
			var group: Node = root.get_node("Resources" if title == "Resource" else "Scenery")
			_add(group, _stood(title, cell, layout), _about(level, cell))


static func _stood(title: String, cell: int, layout: TfLayout) -> MeshInstance3D:
	return layout.cover[cell].node(title, Transform3D(Basis.IDENTITY, layout.grid.centre(cell)))


static func _add(group: Node, node: Node3D, extras: Dictionary) -> void:
	node.name = "%s%d" % [node.name, group.get_child_count() + 1]
	node.set_meta("extras", extras)
	group.add_child(node)


static func _about(level: TfLevel, cell: int) -> Dictionary:
	return {"cell": _pair(level, cell), "height": level.heights[cell]}


static func _pair(level: TfLevel, cell: int) -> Array:
	return [level.place_of(cell).x, level.place_of(cell).y]


static func _triple(position: Vector3) -> Array:
	return [snappedf(position.x, 0.001), snappedf(position.y, 0.001), snappedf(position.z, 0.001)]
