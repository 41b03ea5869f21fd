extends SceneTree
## Explains, balances and retunes the program that it is given.


func _initialize() -> void:
	var program: String = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var forge: Towerforge = Towerforge.new()
	var results: Array = [await forge.explain_async(program)]
	results.append(await forge.balance_async([program], TfRules.named("keep")))
	results.append(await forge.retune_async(program, 0.5))
	results.append(forge.retune(program, 7))
	print(JSON.stringify(results))
	quit()
