@tool
class_name TfModelPiece
extends TfPiece
## A sculpted piece, which may be empty, with a pack's models standing on it as child nodes.
##
## Its own triangles are what frames draw: the sculpted ones, and for each model a few flat tiles in
## the colours that it has from above. So a frame costs the same however fine a model is.

const TILES: int = 8
const LEAST_COVER: float = 0.4

var _sculpted: TfPiece
var _parts: Array[Array]
var _cost: Vector3i


## Each part is a node's name, a [TfModel] and its placement.
func _init(sculpted: TfPiece, parts: Array[Array]) -> void:
	super(sculpted.name)
	_sculpted = sculpted
	_parts = parts
	_cost = Vector3i.ZERO if sculpted.vertices.is_empty() else sculpted.cost()
	append(sculpted, Vector3.ZERO)
	for entry: Array in parts:
		var model: TfModel = entry[1]
		_cost += Vector3i(model.triangles, model.triangles, model.surfaces.size())
		_lay_tiles(model.appearance().tiles(entry[2], TILES))


## A part in the middle of the cell, fitted for [param role].
static func part(title: String, model: TfModel, role: String, quarters: int = 0, y: float = 0.0) -> Array:
	var scale: Vector3 = Vector3.ONE * model.fit(TfModel.BOXES[role])
	return [title, model, Transform3D(Basis(Vector3.UP, quarters * PI * 0.5).scaled(scale), Vector3.UP * y)]


func cost() -> Vector3i:
	return _cost


func mesh() -> ArrayMesh:
	return null if _sculpted.vertices.is_empty() else _sculpted.mesh()


func node(title: String, placement: Transform3D = Transform3D.IDENTITY) -> MeshInstance3D:
	var whole: MeshInstance3D = super(title, placement)
	for entry: Array in _parts:
		var child: MeshInstance3D = MeshInstance3D.new()
		child.name = entry[0]
		child.mesh = TfModelMesh.of(entry[1])
		child.transform = entry[2]
		whole.add_child(child)
	return whole


func _lay_tiles(tiles: Dictionary) -> void:
	var pen: TfSculptor = TfSculptor.new(name)
	pen.grain = 0.0
	for tile: int in TILES * TILES:
		if tiles["colours"][tile].a >= LEAST_COVER:
			var corner: Vector3 = Vector3(tile % TILES, 0, tile / TILES) / TILES
			corner += Vector3(-0.5, tiles["heights"][tile], -0.5)
			pen.frame = Transform3D(Basis.from_scale(Vector3.ONE / TILES), corner)
			pen.quad(Vector3.ZERO, Vector3.RIGHT, Vector3(1, 0, 1), Vector3.BACK, tiles["colours"][tile])
	append(pen.piece, Vector3.ZERO)
