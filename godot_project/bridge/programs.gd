class_name TfPrograms
extends RefCounted
## Reads the programs of requests. One that was drawn under random rules starts with their seed.

## No level file starts with this.
const MARK: String = "\u0001"
const MOST_KEPT: int = 128

static var _kept: Dictionary[String, TfBoard] = {}
static var _games: Dictionary[String, TfRules] = {}
static var _latest: Dictionary[String, TfRules] = {}


## [param rules] is [code]SEED[/code], or [code]wild SEED[/code].
static func marked(rules: String, program: String) -> String:
	return "%s%s\n%s" % [MARK, rules, program]


static func random_rules(named: String) -> TfRules:
	if named not in _latest:
		_latest = {
			named: TfRandomRules.new(named.trim_prefix("wild ").to_int(), named.begins_with("wild")).rules()
		}
	return _latest[named]


## A built-in game, the seed of random rules for a designer, or nothing for the [param usual] ones.
static func rules_named(name: String, usual: TfRules) -> TfRules:
	if name.is_valid_int():
		return TfRandomRules.new(name.to_int()).with_a_range_of_health().rules()
	if name and name not in _games:
		_games[name] = TfRules.named(name)
	return _games.get(name, usual)


static func rules_of(program: String, usual: TfRules) -> TfRules:
	return random_rules(program.get_slice("\n", 0).substr(1)) if program.begins_with(MARK) else usual


static func parse(program: String, usual: TfRules) -> TfLevelFile:
	var text: String = program.substr(program.find("\n") + 1) if program.begins_with(MARK) else program
	return TfLevelFile.parse(text, rules_of(program, usual))


static func board(program: String, usual: TfRules) -> TfBoard:
	return TfBoard.new(parse(program, usual).level, rules_of(program, usual))


## A board that is shared with the latest games on this program; null if it is no level.
static func kept_board(program: String, usual: TfRules) -> TfBoard:
	if program not in _kept:
		var level: TfLevel = parse(program, usual).level
		if level == null:
			return null
		for oldest: String in _kept if _kept.size() == MOST_KEPT else {}:
			_kept.erase(oldest)
			break
		_kept[program] = TfBoard.new(level, rules_of(program, usual))
	return _kept[program]
