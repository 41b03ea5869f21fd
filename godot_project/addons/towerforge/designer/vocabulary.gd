@tool
class_name TfVocabulary
extends RefCounted
## The words that a designer writes with. Within a version nothing changes; a new one only appends.
##
## An action is a plain word's index, or, for a cell word on a cell,
## [code]plain words + cell word * cells + cell[/code].

const VERSION: int = 1
const THEMES: Array[String] = ["meadow", "desert", "snow"]
const MAX_RUN: int = 12
const GOLD: Array[int] = [120, 150, 180, 220]
const LIVES: Array[int] = [10, 15, 20, 25]
## Wave words name enemies by their place in the rules, and size groups in percent of their pack.
const ENEMIES: int = 5
const WAVE_SIZES: Array[int] = [70, 100, 140]
const MIXED_SIZE: int = 60
## Strengths in percent: each is about 4% above the one before.
const STRENGTHS: int = 72
const LEAST_STRENGTH: int = 25
const CELL_WORDS: Array[Array] = [
	["road"], ["slot"], ["resource"], ["water", 1], ["hill", 1], ["trees", 1], ["rocks", 0]
]

## The plain words. All but [code]done[/code], which closes a section, become a statement.
var words: Array[Array] = [["done"]]
## For each keyword, the index of its first word and the index after its last.
var spans: Dictionary[String, Vector2i] = {}


func _init() -> void:
	for theme: String in THEMES:
		words.append(["theme", theme])
	for direction: String in TfGrammar.DIRECTIONS:
		for run: int in range(1, MAX_RUN + 1):
			words.append(["go", direction, run])
	for gold: int in GOLD:
		words.append(["gold", gold])
	for lives: int in LIVES:
		words.append(["lives", lives])
	for enemy: int in ENEMIES:
		for size: int in WAVE_SIZES:
			words.append(["wave", [enemy, size]])
		for other: int in enemy:
			words.append(["wave", [other, MIXED_SIZE], [enemy, MIXED_SIZE]])
	var thousandths: int = LEAST_STRENGTH * 1000
	for _step: int in STRENGTHS:
		words.append(["strength", thousandths / 1000])
		thousandths = thousandths * 104 / 100
	for index: int in words.size():
		var keyword: String = words[index][0]
		spans[keyword] = Vector2i(spans.get(keyword, Vector2i(index, 0)).x, index + 1)


func cell_action(keyword: String, cell: int, cells: int) -> int:
	var word: int = CELL_WORDS.find_custom(func(entry: Array) -> bool: return entry[0] == keyword)
	return words.size() + word * cells + cell


## The statement that [param action] stands for on [param level].
func statement(action: int, level: TfLevel, rules: TfRules) -> Array:
	if action >= words.size():
		var cells: int = level.ground.size()
		var word: Array = CELL_WORDS[(action - words.size()) / cells]
		var place: Vector2i = level.place_of((action - words.size()) % cells)
		return [word[0], place.x, place.y] + word.slice(1)
	if words[action][0] != "wave":
		return words[action]
	var wave: Array = ["wave"]
	for group: Array in words[action].slice(1):
		var enemy: Dictionary = rules.enemies[group[0]]
		wave.append([maxi((enemy["pack"] * group[1] + 50) / 100, 1), enemy["name"], 100, 0])
	return wave
