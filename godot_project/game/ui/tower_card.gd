class_name TfTowerCard
extends PanelContainer
## The figures of the selected tower, with its upgrades and its sale; or else those of the kind to be built.

## It counts among the tower's upgrades, from 0.
signal upgrade_asked(branch: int)
signal sale_asked

const WIDTH: int = 300
const TALLEST_ACTIONS: int = 340
const KEYS: Array[String] = ["U", "I", "O"]

var _match: TfMatch
var _cursor: TfCursor
var _rules: TfRules
var _picture: TextureRect
var _title: Label
var _figures: Label
var _window: ScrollContainer = ScrollContainer.new()
var _actions: BoxContainer
var _upgrades: Array[Button] = []
var _shown: Array = []


func _init(played: TfMatch, cursor: TfCursor) -> void:
	_match = played
	_cursor = cursor
	_rules = played.game.board.rules
	custom_minimum_size.x = WIDTH
	var column: BoxContainer = TfWidgets.line(self, true)
	var row: BoxContainer = TfWidgets.line(column, false)
	_picture = TfWidgets.picture(row, null, 64)
	var words: BoxContainer = TfWidgets.line(row, true, 0)
	_title = TfWidgets.paragraph(words, "", WIDTH - 100, "Heading")
	_figures = TfWidgets.paragraph(words, "", WIDTH - 100, "Note")
	_window.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	column.add_child(_window)
	_actions = TfWidgets.line(_window, true, 3)
	_actions.size_flags_horizontal = SIZE_EXPAND_FILL


func refresh() -> void:
	var game: TfGame = _match.game
	var slot: int = _cursor.selected
	var stands: bool = slot != TfCursor.NONE and game.towers[slot] != TfGame.EMPTY
	var model: int = game.towers[slot] if stands else _rules.towers[_cursor.tower]
	if _shown != [slot, stands, model]:
		_shown = [slot, stands, model]
		_describe(slot, model, stands)
	_window.visible = stands and _match.pilot == TfMatch.Pilot.PERSON
	_window.custom_minimum_size.y = minf(_actions.get_combined_minimum_size().y, TALLEST_ACTIONS)
	for branch: int in _upgrades.size():
		var into: String = _rules.models[_rules.models[model].upgrades[branch]].name
		_upgrades[branch].disabled = not game.can_upgrade(slot, into)


func _describe(slot: int, index: int, stands: bool) -> void:
	var model: TfRules.Model = _rules.models[index]
	_picture.texture = TfLikeness.of_tower(self, _match.game.board, index)
	_title.text = TfWidgets.title(model.figures)
	_figures.text = (
		("\n".join(_numbers(slot, index)) + "\n" + TfWidgets.sentence(_traits(model))).strip_edges()
	)
	TfWidgets.clear(_actions)
	_upgrades.clear()
	_cursor.shown_upgrade = TfCursor.NONE
	if not stands:
		return
	for branch: int in model.upgrades.size():
		_offer(slot, index, branch)
	_priced("Sell", "Sell", _match.game.refund(slot), sale_asked.emit).tooltip_text = "Sell (X)"


## A button, and under it what the upgrade changes.
func _offer(slot: int, index: int, branch: int) -> void:
	var model: TfRules.Model = _rules.models[index]
	var next: int = model.upgrades[branch]
	var upgrade: TfRules.Model = _rules.models[next]
	var title: String = "Upgrade" if _rules.format == 1 else TfWidgets.title(upgrade.figures)
	var button: Button = _priced(
		"Upgrade" + (str(branch + 1) if branch else ""), title, upgrade.cost, upgrade_asked.emit.bind(branch)
	)
	button.tooltip_text = "Upgrade (%s)" % KEYS[branch] if branch < KEYS.size() else "Upgrade"
	button.mouse_entered.connect(func() -> void: _cursor.shown_upgrade = next)
	button.mouse_exited.connect(func() -> void: _cursor.shown_upgrade = TfCursor.NONE)
	_upgrades.append(button)
	var before: PackedStringArray = _numbers(slot, index) + _traits(model)
	var after: Array = Array(_numbers(slot, next) + _traits(upgrade))
	var news: Array = after.filter(func(saying: String) -> bool: return saying not in before)
	news = news.map(func(saying: String) -> String: return saying.to_lower())
	TfWidgets.paragraph(_actions, TfWidgets.sentence(news), WIDTH - 30, "Note")


func _priced(named: String, title: String, price: int, action: Callable) -> Button:
	var button: Button = TfWidgets.button(_actions, "%s %d" % [title, price], action)
	button.name = named
	button.focus_mode = FOCUS_NONE
	button.icon = TfLook.glyph("coin", 14)
	button.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	return button


func _numbers(slot: int, index: int) -> PackedStringArray:
	var model: TfRules.Model = _rules.models[index]
	var reach: int = model.reach if slot == TfCursor.NONE else _match.game.board.reach(slot, index)
	var damage: float = model.figures["damage"] / model.figures["reload"] * maxi(model.arms.blockers, 1)
	var type: String = " " + model.figures["damage_type"] if _rules.format > 1 else ""
	return (
		(["%.1f%s damage a second" % [damage, type]] if damage > 0 else []) + ["Reach %.1f" % (reach / 10.0)]
	)


## Format 1 says on the tower what format 2 says on the enemy.
func _traits(model: TfRules.Model) -> PackedStringArray:
	var traits: PackedStringArray = TfSayings.of_tower(model.figures)
	var flyer: int = _rules.kinds.find_custom(func(kind: TfKind) -> bool: return kind.figures["flying"])
	if _rules.format == 1 and flyer >= 0 and model.tower in _rules.kinds[flyer].figures["takes"]:
		traits.append(
			(
				"%s against flyers"
				% ("strong" if _rules.kinds[flyer].figures["takes"][model.tower] > 1 else "weak")
			)
		)
	return traits
