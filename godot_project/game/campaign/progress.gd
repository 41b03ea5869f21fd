class_name TfProgress
extends RefCounted
## How far the player has come in a campaign: the most lives kept in each level that they have won.
##
## Each folder has records of its own. A win belongs to a level's text, so a new text is not yet won.

var campaign: TfCampaign
var records: TfRecords

var _keys: Dictionary[TfEntry, String] = {}


func _init(played: TfCampaign) -> void:
	campaign = played
	records = TfRecords.new("campaign-" + campaign.folder.sha256_text().left(16))
	for entry: TfEntry in campaign.entries:
		_keys[entry] = "%s %s" % [entry.path.get_file().uri_encode(), entry.digest()]


## 1 to 3 for a win that kept [param kept] of [param lives], and 0 for none.
static func stars_for(kept: int, lives: int) -> int:
	return int(kept > 0) + int(kept * 2 >= lives) + int(kept >= lives)


func note_win(entry: TfEntry, lives: int) -> void:
	records.offer(_keys[entry], lives)


func best_lives(entry: TfEntry) -> int:
	return records.best(_keys[entry])


func is_won(entry: TfEntry) -> bool:
	return best_lives(entry) > 0


func stars(entry: TfEntry) -> int:
	return stars_for(best_lives(entry), entry.level.lives)


func wins() -> int:
	return campaign.entries.filter(is_won).size()


func all_stars() -> int:
	return campaign.entries.reduce(func(sum: int, entry: TfEntry) -> int: return sum + stars(entry), 0)


## The levels that may be played: all up to the one after the last that is won.
func reached() -> Array[TfEntry]:
	return campaign.entries.slice(0, campaign.entries.rfind_custom(is_won) + 2)


## Null once all are won.
func first_not_won() -> TfEntry:
	var place: int = campaign.entries.find_custom(func(entry: TfEntry) -> bool: return not is_won(entry))
	return null if place < 0 else campaign.entries[place]


## What follows a win of [param entry], or null for the finish.
func after(entry: TfEntry) -> TfEntry:
	var place: int = campaign.entries.find(entry) + 1
	return campaign.entries[place] if place < campaign.entries.size() else first_not_won()
