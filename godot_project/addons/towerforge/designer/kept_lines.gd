@tool
class_name TfKeptLines
extends RefCounted
## Puts the lines of a level's kept parts back as they were typed, with their comments.
##
## A round of trees or a hill covers other cells once the roads are others. Such cells are set right by
## [code]clear[/code] and [code]height[/code] statements after the kept lines.

const KEYWORDS: Dictionary[String, Array] = {
	"theme": ["theme", "skin"],
	"roads": ["road", "go", "join"],
	"slots": ["slot"],
	"resources": ["resource"],
	"scenery": ["water", "trees", "rocks", "clear"],
	"heights": ["hill", "height"],
	"gold": ["gold"],
	"lives": ["lives"],
	"waves": ["wave"],
}
const TERRAIN: Array[String] = ["scenery", "heights"]


## [param program] makes the same level afterwards. [param keep] is as [TfScaffold] takes it.
static func restored(program: String, keep: Dictionary, rules: TfRules) -> String:
	var level: TfLevel = TfLevelFile.parse(program, rules).level
	var source: TfProgramText = TfProgramText.new(keep["program"])
	# Hills pass over water, so the order between the two matters.
	var groups: Array[Array] = [[]]
	for part: String in keep["parts"]:
		groups.append([] if part in TERRAIN else KEYWORDS[part])
		groups[0] += KEYWORDS[part] if part in TERRAIN else []
	for keywords: Array in groups:
		var changed: String = _set_right(TfProgramText.new(program).spliced(keywords, source), level, rules)
		var made: TfLevel = TfLevelFile.parse(changed, rules).level
		program = changed if made and made.to_dictionary() == level.to_dictionary() else program
	return program


static func _set_right(program: String, wanted: TfLevel, rules: TfRules) -> String:
	var made: TfLevel = TfLevelFile.parse(program, rules).level
	var added: Array = []
	for cell: int in wanted.ground.size() if made else 0:
		var place: Vector2i = wanted.place_of(cell)
		if made.ground[cell] != wanted.ground[cell] and made.ground[cell] != TfLevel.Ground.OPEN:
			added.append(["clear", place.x, place.y])
		if made.ground[cell] != wanted.ground[cell] and wanted.ground[cell] != TfLevel.Ground.OPEN:
			added.append_array(TfTranscriber.ground(wanted, [cell]))
		if made.heights[cell] != wanted.heights[cell]:
			added.append(["height", place.x, place.y, wanted.heights[cell]])
	var text: TfProgramText = TfProgramText.new(program)
	var on_cells: Array = ["slot", "resource"] + KEYWORDS["scenery"] + KEYWORDS["heights"]
	return text.replaced([], added, text.find(on_cells)[-1])
