@tool
class_name TfTilePiece
extends TfModelPiece
## One of a pack's tiles, as it lies on a cell. Many are merged into one mesh. A road's bends up a ramp.

## Nothing of a thick tile shows below this, where the island's underside begins.
const DEEPEST: float = -0.3

var model: TfModel

var _placement: Transform3D
var _junction: int
## For each of the model's surfaces: its vertices, normals, colours and UVs, three to a triangle.
var _laid: Dictionary[TfModel.Surface, Array] = {}


## It is turned by [param quarters] clockwise. [param junction] is one of [TfGrid]'s, or 0 for level ground.
func _init(tile: TfModel, quarters: int, foot: float, junction: int = 0) -> void:
	model = tile
	_placement = Transform3D(Basis(Vector3.UP, -quarters * PI * 0.5), Vector3.UP * foot)
	_junction = junction
	super(TfPiece.new(tile.name), [["Tile", tile, _placement]])


## What [method merged] adds for these pieces, as [method TfPiece.cost] counts it.
static func cost_of(pieces: Array) -> Vector3i:
	var triangles: int = 0
	var calls: Dictionary[TfModel, int] = {}
	for piece: TfTilePiece in pieces:
		triangles += piece.model.triangles
		calls[piece.model] = piece.model.surfaces.size()
	return Vector3i(triangles, triangles, calls.values().reduce(func(a: int, b: int) -> int: return a + b, 0))


## One node for [param pieces], which are by cell.
static func merged(title: String, pieces: Dictionary, grid: TfGrid) -> MeshInstance3D:
	var wholes: Dictionary[TfModel.Surface, TfModel.Surface] = {}
	for cell: int in pieces:
		var shift: Transform3D = Transform3D(Basis.IDENTITY, grid.centre(cell))
		for surface: TfModel.Surface in pieces[cell].model.surfaces:
			var whole: TfModel.Surface = wholes.get_or_add(surface, TfModel.Surface.new())
			var laid: Array = pieces[cell].triangles_of(surface)
			whole.vertices.append_array(shift * laid[0])
			whole.normals.append_array(laid[1])
			whole.colours.append_array(laid[2])
			whole.uvs.append_array(laid[3])
	var node: MeshInstance3D = MeshInstance3D.new()
	node.name = title
	node.mesh = ArrayMesh.new()
	node.mesh.resource_name = title
	for surface: TfModel.Surface in wholes:
		wholes[surface].indices = PackedInt32Array(range(wholes[surface].vertices.size()))
		TfModelMesh.add(node.mesh, wholes[surface], Transform3D.IDENTITY, surface)
	return node


func triangles_of(surface: TfModel.Surface) -> Array:
	if surface not in _laid:
		var whole: TfModel.Surface = TfModel.Surface.new()
		# The foot stays on the ground, so that a ramp has sides.
		var lowest: float = TfTileSet.surface_of_road(model) * 0.5 - 1e-4 if _junction else INF
		for index: int in surface.indices:
			var point: Vector3 = _placement * surface.vertices[index]
			point.y = maxf(point.y, DEEPEST) + (_lift(point) if surface.vertices[index].y > lowest else 0.0)
			whole.vertices.append(point)
			whole.normals.append(_placement.basis * surface.normals[index])
			whole.colours.append(surface.colours[index])
			whole.uvs.append(surface.uvs[index])
		_laid[surface] = [whole.vertices, whole.normals, whole.colours, whole.uvs]
	return _laid[surface]


## The arms' climbs, each weighted by its nearness. A road's end is level at its far side.
func _lift(point: Vector3) -> float:
	var arms: Array = range(4).filter(func(side: int) -> bool: return TfGrid.climb_of(_junction, side) >= 0)
	var sum: Vector2 = Vector2.ZERO
	for side: int in arms + ([arms[0] ^ 2] if arms.size() == 1 else []):
		var distance: float = maxf(0.5 - point.dot(TfGrid.SIDES[side]), 1e-4)
		sum += Vector2(maxi(TfGrid.climb_of(_junction, side), 0), 1) / distance
	return TfGrid.STEP * sum.x / sum.y
