@tool
class_name TfWaveRecord
extends RefCounted
## What an author saw and did as it wrote waves, for a trainer to learn from.

## The figures of each step, in [member steps].
const COLUMNS: Array[String] = [
	"step", "wave", "choices", "guess", "played", "option", "amount", "log_prob", "value"
]

var states: PackedFloat32Array = []
var options: PackedFloat32Array = []
var steps: PackedFloat32Array = []


func see(writer: TfWaveWriter, state: PackedFloat32Array, offered: PackedFloat32Array) -> void:
	states.append_array(state)
	options.append_array(offered)
	var cohort: TfCohort = writer.cohort
	steps.append_array([writer.step, cohort.wave if cohort else 0, writer.choices(), writer.guess])
	steps.append(cohort.waves_played if cohort else 0)


func take(option: int, amount: float, log_prob: float = 0.0, value: float = 0.0) -> void:
	steps.append_array([option, amount, log_prob, value])
