class_name TfKitRequests
extends RefCounted
## Requests about a folder of models that is no pack yet.

## From the front, as glTF has it, and a little from the side.
const VIEW: Vector3 = Vector3(-0.55, PI + 0.6, 0)

var _rules: TfRules
var _root: Node
var _portrait: TfPortrait


func _init(rules: TfRules, root: Node) -> void:
	_rules = rules
	_root = root


func handlers() -> Dictionary[String, Callable]:
	return {"kit_files": _files, "kit_model": _model}


func _files(request: Dictionary) -> TfMessage:
	return TfMessage.new({"files": TfManifest.new(request["folder"]).model_files()})


## Its [code]fault[/code], or else what it is like, and its picture.
func _model(request: Dictionary) -> TfMessage:
	var folder: String = request["folder"]
	var model: TfModel = TfModel.new(folder.path_join(request["file"]), 0.0, 1.0, folder)
	if model.problem:
		return TfMessage.new({"fault": model.problem})
	var look: TfAppearance = model.appearance()
	var facts: Dictionary = {
		"height": model.size.y,
		"is_rigged": model.is_rigged,
		"is_square": model.is_square(),
		"colour": look.tiles(Transform3D.IDENTITY, 1)["colours"][0].to_html(false),
		"road_colour": look.colour_at_edge(TfTileSet.openest_side(model)).to_html(false),
	}
	var side: int = request["side"]
	return TfMessage.new(facts).with_array("picture", "uint8", [side, side, 3], _picture(model, side))


func _picture(model: TfModel, side: int) -> PackedByteArray:
	if _portrait == null:
		_portrait = TfPortrait.new(_root)
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = ArrayMesh.new()
	for surface: TfModel.Surface in model.surfaces:
		TfModelMesh.add(node.mesh, surface, Transform3D.IDENTITY.scaled(Vector3.ONE / model.size.length()))
	var stage: TfStage = _portrait.set_stage(node, TfLevel.new(1, 1), Vector2i(side, side))
	var basis: Basis = Basis.from_euler(VIEW)
	var distance: float = 0.5 / sin(deg_to_rad(TfStage.FIELD_OF_VIEW) * 0.5)
	stage.camera.transform = Transform3D(
		basis, Vector3.UP * model.size.normalized().y * 0.5 + basis.z * distance
	)
	stage.camera.near = distance - 1
	stage.sun.basis = Basis.from_euler(Vector3(-0.8, VIEW.y - 1.0, 0))
	var image: Image = _portrait.capture(stage)
	stage.free()
	return image.get_data()
