@tool
class_name TfPrinter
extends RefCounted
## Writes statements as the text of a level program, which parses back to the same statements.


static func text(statements: Array[Array]) -> String:
	var lines: PackedStringArray = []
	for statement: Array in statements:
		lines.append(line(statement))
	return "\n".join(lines) + "\n"


static func line(statement: Array) -> String:
	match statement[0]:
		"size":
			return "size %dx%d" % statement.slice(1)
		"go", "join":
			return "  " + " ".join(statement)
		"towers":
			return "towers " + ", ".join(statement.slice(1))
		"wave":
			return "wave " + ", ".join(statement.slice(1).map(_group))
	return " ".join(statement)


static func _group(group: Array) -> String:
	var words: String = "%d %s" % group.slice(0, 2)
	if group[2] != 100:
		words += " health %d" % group[2]
	if group[3] != 0:
		words += " road %d" % group[3]
	if group.size() > 4 and group[4] >= 0:
		words += " gap " + String.num(group[4], 3).trim_suffix(".0")
	if group.size() > 4 and group[5] > 0:
		words += " delay " + String.num(group[5], 3).trim_suffix(".0")
	return words


## A [param program] as the designer writes them, with its strength last, at another [param strength].
static func with_strength(program: String, strength: int) -> String:
	return "%sstrength %d\n" % [program.left(program.rfind("strength ")), strength]
