class_name TfPrograms
extends RefCounted
## Reads the programs of requests. One that was drawn under random rules starts with their seed.

## No level file starts with this.
const MARK: String = "\u0001"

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


static func rules_of(program: String, usual: TfRules) -> TfRules:
	return random_rules(program.get_slice("\n", 0).substr(1)) if program.begins_with(MARK) else usual


static func parse(program: String, usual: TfRules) -> TfLevelFile:
	var text: String = program.substr(program.find("\n") + 1) if program.begins_with(MARK) else program
	return TfLevelFile.parse(text, rules_of(program, usual))


static func board(program: String, usual: TfRules) -> TfBoard:
	return TfBoard.new(parse(program, usual).level, rules_of(program, usual))
