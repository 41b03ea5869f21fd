class_name TfCampaignArcade
extends TfArcade
## The game with a campaign for its list: each win is remembered, and leads to the next level.

const OTHER_RULES: String = "This campaign was made for other rules, so its levels may be easier or harder."

var progress: TfProgress

var _campaign: TfCampaign


func _init(campaign: TfCampaign) -> void:
	super(campaign.rules)
	_campaign = campaign


func _why_unplayable() -> String:
	return _campaign.problem if _campaign.problem else super()


func _begin() -> void:
	progress = TfProgress.new(_campaign)
	entries = _campaign.entries
	entry = progress.first_not_won() if progress.first_not_won() else entries[-1]
	_show_menu()
	if _campaign.has_other_rules:
		notice.say(OTHER_RULES)
	_report(progress.records)


func _new_menu() -> TfMenuScreen:
	var menu: TfMenuScreen = TfMenuScreen.new(TfChapterList.new(progress))
	menu.add_campaign(progress)
	return menu


func _achievements() -> PackedStringArray:
	var won: String = "won with %d of %d lives" % [progress.best_lives(entry), entry.level.lives]
	return PackedStringArray([won] if progress.is_won(entry) else []) + super()


func _enter() -> void:
	super()
	var towers: Array = _campaign.new_towers(entry)
	var enemies: Array = _campaign.new_enemies(entry)
	if towers or enemies:
		var play: TfPlayScreen = screen
		var sheet: TfNews = TfNews.new(entry.title, play.played.game.board, towers, enemies)
		sheet.dismissed.connect(play.close_sheet)
		play.show_sheet(sheet)


func _play() -> void:
	super()
	(screen as TfPlayScreen).played.ended.connect(_on_ended)


func _on_ended() -> void:
	var played: TfMatch = (screen as TfPlayScreen).played
	if _counts(played):
		progress.note_win(entry, played.game.lives)
		_report(progress.records)


func _new_ending(played: TfMatch) -> TfEnding:
	var sheet: TfEnding = super(played)
	if _counts(played):
		var next: TfEntry = progress.after(entry)
		sheet.lead_on("Next level" if next else "Finish", _go_on_to.bind(next) if next else _show_finish)
	elif played.was_replay and not progress.is_won(entry):
		sheet.remark("A replay does not count as your win.")
	return sheet


func _counts(played: TfMatch) -> bool:
	return played.game.is_won() and not played.was_replay and played is not TfEndlessMatch


func _go_on_to(next: TfEntry) -> void:
	entry = next
	_enter()


func _show_finish() -> void:
	var sheet: TfFinish = TfFinish.new(progress)
	sheet.dismissed.connect(_show_menu)
	(screen as TfPlayScreen).show_sheet(sheet)
