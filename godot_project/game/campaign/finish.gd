class_name TfFinish
extends TfSheet
## The end of a campaign, or of as much of it as has been made.


func _init(progress: TfProgress) -> void:
	var campaign: TfCampaign = progress.campaign
	var levels: int = campaign.entries.size()
	super("Campaign won" if levels == campaign.count else "The end, so far")
	color.a = 0.8
	var stars: int = progress.all_stars()
	add_stars(stars / levels)
	add_text(campaign.title, "Heading")
	var kept: int = 0
	var lives: int = 0
	for entry: TfEntry in campaign.entries:
		kept += progress.best_lives(entry)
		lives += entry.level.lives
	add_text("%d of %d levels won" % [levels, campaign.count])
	add_text("%d of %d stars  ·  %d of %d lives kept" % [stars, 3 * levels, kept, lives])
	if levels < campaign.count:
		add_text("The others have not been made yet.", "Note")
	elif stars < 3 * levels:
		add_text("A win with every life kept earns three stars.", "Note")
	TfWidgets.button(column, "Levels", dismissed.emit, "Primary")
	TfWidgets.button(column, "Quit", func() -> void: get_tree().quit())
