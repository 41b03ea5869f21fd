extends Node
## The main scene. Its arguments choose between the game for people, the demo and godot-rl.
##
## After [code]--[/code]: [code]--level=PATH[/code] plays that file, and with [code]--wave=N[/code]
## starts at that wave of its winning replay; [code]--endless[/code] plays its map against the director;
## [code]--campaign=FOLDER[/code] lists that campaign; [code]--demo[/code] runs [TfDemo].

const GODOT_RL_SCENE: String = "res://godot_rl/session.tscn"


func _ready() -> void:
	var options: Dictionary[String, String] = {}
	for argument: String in OS.get_cmdline_args() + OS.get_cmdline_user_args():
		var key: String = argument.get_slice("=", 0)
		options[key] = argument.substr(key.length() + 1)
		if argument.ends_with(".level") and not argument.begins_with("--"):
			options["--level"] = argument
	if "--port" in options or "--godot-rl" in options:
		get_tree().change_scene_to_file.call_deferred(GODOT_RL_SCENE)
	elif "--demo" in options:
		var outcome: Dictionary = await TfDemo.run(TfRules.in_use())
		print(JSON.stringify(outcome))
		get_tree().quit(1 if "problem" in outcome else 0)
	else:
		_open_game(options)


func _open_game(options: Dictionary[String, String]) -> void:
	# Set here and not in the project, whose training engines draw at sizes of their own.
	get_window().content_scale_size = Vector2i(1152, 648)
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	get_window().content_scale_aspect = Window.CONTENT_SCALE_ASPECT_EXPAND
	if not RenderingServer.get_video_adapter_name().containsn("llvmpipe"):
		get_viewport().msaa_3d = Viewport.MSAA_4X
	if options.get("--campaign"):
		add_child(TfCampaignArcade.new(TfCampaign.new(options["--campaign"])))
		return
	var arcade: TfArcade = TfArcade.new(TfRules.in_use())
	add_child(arcade)
	var level_path: String = options.get("--level", "")
	if "--endless" in options:
		arcade.play_endless(level_path)
	elif level_path:
		arcade.play_file(level_path, options.get("--wave", "1").to_int())
