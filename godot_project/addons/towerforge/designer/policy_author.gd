@tool
class_name TfPolicyAuthor
extends TfAuthor
## The trained designer: one network for the map, and one for the waves, which lies in the first one's file.

## The metadata that holds the second network, as an ONNX model in base64.
const WAVES: String = "waves"
## Less of the exploration that training needs: the map's likely actions become likelier.
const SHARPNESS: float = 1.5

## Whether it draws amounts too, as training does, and takes its chances as they are.
var explores: bool = false

var _maps: TfPolicyFile
var _waves: TfPolicyFile


## Without [param maps] it writes only waves.
func _init(maps: TfPolicyFile, waves: TfPolicyFile) -> void:
	_maps = maps
	_waves = waves
	problem = maps.problem if maps and maps.problem else waves.problem


## [param maps] is an open designer of [constant TfMapBuilder.VERSION].
static func of(maps: TfPolicyFile) -> TfPolicyAuthor:
	return TfPolicyAuthor.new(maps, TfPolicyFile.of_text(maps.metadata.get(WAVES, "")))


func write_map(
	brief: Dictionary, rules: TfRules, road_dice: TfDice, dice: TfDice, last: TfBuilder.Section
) -> TfMapBuilder:
	var designer: TfDesigner = TfDesigner.new(_maps, brief, rules, brief.get("picture", PackedByteArray()))
	designer.sharpness = 1.0 if explores else SHARPNESS
	while designer.builder.section < last and not problem:
		if not designer.step(road_dice if designer.builder.section < TfBuilder.Section.SLOTS else dice):
			problem = _maps.problem
	return designer.builder


func write_waves(writer: TfWaveWriter, dice: TfDice) -> void:
	var observer: TfWaveObserver = TfWaveObserver.new(writer)
	while writer.step != TfWaveWriter.Step.FINISHED:
		var state: PackedFloat32Array = observer.state()
		var options: PackedFloat32Array = observer.options()
		var mask: PackedByteArray = []
		mask.resize(writer.choices())
		mask.fill(1)
		mask.resize(TfWaveWriter.OPTIONS)
		var outputs: Dictionary = _waves.run({"state": state, "options": options, "action_mask": mask})
		var chances: PackedFloat32Array = outputs.get("probabilities", {}).get("data", [])
		var option: int = (
			TfDesigner.sample(chances, mask, dice) if chances.size() == mask.size() else TfDesigner.NO_ACTION
		)
		if option == TfDesigner.NO_ACTION or not is_finite(outputs["amount"]["data"][0]):
			problem = (
				_waves.problem
				if _waves.problem
				else "The designer's policy is damaged: its outputs are not numbers."
			)
			return
		if writer.step == TfWaveWriter.Step.REVIEW and not explores:
			option = int(chances[TfWaveWriter.ACCEPT] > 0.5)
		var spread: float = outputs["spread"]["data"][0]
		var noise: float = dice.normal() if explores else 0.0
		var amount: float = outputs["amount"]["data"][0] + spread * noise
		if record:
			var has_amount: bool = writer.step >= TfWaveWriter.Step.SIZE and option == TfWaveWriter.PLAY
			var log_density: float = -noise ** 2 / 2 - log(spread * sqrt(TAU)) if has_amount else 0.0
			record.see(writer, state, options)
			record.take(option, amount, log(chances[option]) + log_density, outputs["value"]["data"][0])
		writer.act(option, amount)
