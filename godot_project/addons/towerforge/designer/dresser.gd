@tool
class_name TfDresser
extends RefCounted
## The trained dresser: picks the skins of a brief's theme that look most like the brief's picture.

const AGENT: String = "dresser"
const VERSION: int = 1


## Never null: see [member TfPolicyFile.problem]. Skins change no game, so any rules will do.
static func open_policy(path: String) -> TfPolicyFile:
	return TfPolicyFile.open(path, AGENT, VERSION, null)


## For each role that [param theme] has skins for, each skin's descriptor by its name.
static func wardrobe(theme: String) -> Dictionary:
	var roles: Dictionary = {}
	for role: String in TfGrammar.SKIN_ROLES:
		var skins: Dictionary = TfPacks.skins(theme, role)
		for title: String in skins:
			var model: TfModel = skins[title]
			roles.get_or_add(role, {})[title] = model.appearance().descriptor(model.fit(TfModel.BOXES[role]))
	return roles


## The name of a skin by role; none if the policy has a problem. The arguments are a [TfDesigner]'s.
## A picture gets the likeliest skins. Without one they are drawn.
static func outfit(
	policy: TfPolicyFile, brief: Dictionary, picture: PackedByteArray, dice: TfDice
) -> Dictionary:
	var inputs: Dictionary = TfBriefPicture.inputs(picture, brief["size"][0], brief["size"][1])
	var roles: Dictionary = wardrobe(brief["theme"])
	var chosen: Dictionary = {}
	for role: String in roles:
		var descriptors: PackedFloat32Array = []
		var every_skin: PackedByteArray = []
		for descriptor: PackedFloat32Array in roles[role].values():
			descriptors.append_array(descriptor)
			every_skin.append(1)
		inputs["role"] = PackedInt32Array([TfGrammar.SKIN_ROLES.find(role)])
		inputs["skins"] = {"shape": [1, every_skin.size(), TfAppearance.DESCRIPTOR_SIZE], "data": descriptors}
		var values: PackedFloat32Array = policy.run(inputs).get("probabilities", {}).get("data", [])
		var is_whole: bool = values.size() == every_skin.size()
		var skin: int = TfDesigner.sample(values, every_skin, dice) if is_whole else TfDesigner.NO_ACTION
		if skin != TfDesigner.NO_ACTION and not picture.is_empty():
			skin = values.find(Array(values).max())
		if skin == TfDesigner.NO_ACTION:
			policy.problem = policy.problem if policy.problem else "The dresser's policy is damaged."
			return {}
		chosen[role] = roles[role].keys()[skin]
	return chosen
