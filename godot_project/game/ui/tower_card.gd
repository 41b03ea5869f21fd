class_name TfTowerCard
extends PanelContainer
## The figures of the selected tower, with upgrade and sell; or else those of the kind to be built.

signal upgrade_asked
signal sale_asked

var _match: TfMatch
var _cursor: TfCursor
var _picture: TextureRect
var _title: Label
var _figures: Label
var _actions: BoxContainer
var _upgrade: Button
var _sell: Button


func _init(played: TfMatch, cursor: TfCursor) -> void:
	_match = played
	_cursor = cursor
	custom_minimum_size.x = 300
	var column: BoxContainer = TfWidgets.line(self, true)
	var row: BoxContainer = TfWidgets.line(column, false)
	_picture = TfWidgets.picture(row, null, 64)
	var words: BoxContainer = TfWidgets.line(row, true, 0)
	_title = TfWidgets.label(words, "", "Heading")
	_figures = TfWidgets.label(words, "", "Note")
	_actions = TfWidgets.line(column, false)
	_upgrade = TfWidgets.button(_actions, "Upgrade", upgrade_asked.emit)
	_actions.alignment = BoxContainer.ALIGNMENT_CENTER
	_upgrade.tooltip_text = "Upgrade (U)"
	_upgrade.mouse_entered.connect(func() -> void: _cursor.shows_upgrade = true)
	_upgrade.mouse_exited.connect(func() -> void: _cursor.shows_upgrade = false)
	_sell = TfWidgets.button(_actions, "Sell", sale_asked.emit)
	_sell.tooltip_text = "Sell (X)"
	for button: Button in [_upgrade, _sell]:
		button.icon = TfLook.glyph("coin", 14)
		button.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT


func refresh() -> void:
	var game: TfGame = _match.game
	var rules: TfRules = game.board.rules
	var slot: int = _cursor.selected
	var stands: bool = slot != TfCursor.NONE and game.towers[slot] != TfGame.EMPTY
	var index: int = game.towers[slot] if stands else rules.towers[_cursor.tower]
	var model: TfRules.Model = rules.models[index]
	var next: int = index + 1 if stands and not model.is_last_tier else index
	_picture.texture = TfLikeness.of_tower(self, game.board.level, model.tower, model.tier)
	_title.text = model.tower.capitalize() + (", tier %d" % (model.tier + 1) if stands else "")
	var lines: PackedStringArray = [
		_figure("Damage a second", _damage(model), _damage(rules.models[next])),
		_figure("Reach", _reach(slot, index), _reach(slot, next)),
		_traits(model),
	]
	_figures.text = "\n".join(lines)
	_actions.visible = stands and _match.pilot == TfMatch.Pilot.PERSON
	if stands:
		_upgrade.text = "Top tier" if model.is_last_tier else "Upgrade %d" % rules.models[next].cost
		_upgrade.disabled = not game.can_upgrade(slot)
		_sell.text = "Sell %d" % game.refund(slot)


func _figure(title: String, now: float, next: float) -> String:
	return "%s %.1f" % [title, now] + (" (next %.1f)" % next if next != now else "")


## Against the first kind of enemy, which in the built-in rules is the plain one.
func _damage(model: TfRules.Model) -> float:
	return float(model.damage[0]) * TfRules.TICKS_PER_SECOND / model.reload


func _reach(slot: int, model: int) -> float:
	var board: TfBoard = _match.game.board
	return (board.rules.models[model].reach if slot == TfCursor.NONE else board.reach(slot, model)) / 10.0


func _traits(model: TfRules.Model) -> String:
	var traits: PackedStringArray = ["Hits a group" if model.splash_squared > 0 else "Hits one enemy"]
	if model.slow_percent > 0:
		traits.append("slows by %d%%" % model.slow_percent)
	var enemies: Array[Dictionary] = _match.game.board.rules.enemies
	for kind: int in enemies.size():
		if enemies[kind]["flying"] and model.damage[kind] != model.damage[0]:
			var grade: String = "strong against" if model.damage[kind] > model.damage[0] else "weak against"
			traits.append((grade if model.hits_air else "never") + " flyers")
			break
	return ", ".join(traits)
