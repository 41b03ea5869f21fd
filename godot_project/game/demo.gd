class_name TfDemo
extends RefCounted
## Both policies at work with no window: the designer writes a level and the defender plays it.

const BRIEF: Dictionary = {"difficulty": 0.3, "size": [10, 10], "seed": 1}


## [code]{program, won, lives}[/code], or [code]{problem}[/code]. The level is in the first pack, if any.
static func run(rules: TfRules) -> Dictionary:
	if not rules.problems.is_empty():
		return {"problem": "; ".join(rules.problems)}
	var defender: TfDefender = TfDefender.new(rules)
	if defender.problem:
		return {"problem": defender.problem}
	var forge: Towerforge = Towerforge.new(rules)
	var theme: Variant = null if TfPacks.own().is_empty() else TfPacks.own().keys()[0]
	var design: Dictionary = await forge.generate_async(BRIEF.merged({"theme": theme}))
	if design["problem"]:
		return {"problem": design["problem"]}
	var played: TfMatch = TfMatch.new(TfBoard.new(design["level"], rules))
	played.hand_over(defender.decide, defender.react)
	played.skip(played.game.losses.size())
	if not played.game.is_over():
		return {"problem": defender.problem if defender.problem else "The defender stopped before the end."}
	return {"program": design["program"], "won": played.game.is_won(), "lives": played.game.lives}
