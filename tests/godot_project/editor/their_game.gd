extends Node
## A studio's own scene. It writes down what the editor started it with.


func _ready() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var program: String = FileAccess.get_file_as_string(arguments[0].trim_prefix("--level="))
	var seen: Dictionary = {"program": program, "further": arguments.slice(1)}
	FileAccess.open("res://launched.part", FileAccess.WRITE).store_string(JSON.stringify(seen))
	DirAccess.rename_absolute("res://launched.part", "res://launched.json")
	get_tree().quit()
