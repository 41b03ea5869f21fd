@tool
class_name TfLinks
extends RefCounted
## Godot opens no scene outside its project, so a level from elsewhere is opened by a symbolic link.


## The file that [param path] is a link to, or else [param path].
static func target_of(path: String) -> String:
	var folder: DirAccess = DirAccess.open(path.get_base_dir())
	if folder == null or not folder.is_link(path.get_file()):
		return path
	var target: String = folder.read_link(path.get_file())
	return (
		target
		if target.is_absolute_path()
		else ProjectSettings.globalize_path(path.get_base_dir()).path_join(target)
	)


## The level's path in the project, which is a link if it lies elsewhere. Empty if none can be made.
static func in_project(path: String) -> String:
	var local: String = ProjectSettings.localize_path(path)
	if local.begins_with("res://"):
		return local
	var root: DirAccess = DirAccess.open("res://")
	var stem: String = path.get_file().get_basename().validate_filename().lstrip(".")
	var link: String = "res://%s.level" % stem
	var number: int = 1
	while root.file_exists(link) or root.is_link(link):
		if target_of(link) == path:
			return link
		number += 1
		link = "res://%s_%d.level" % [stem, number]
	return link if root.create_link(path, ProjectSettings.globalize_path(link)) == OK else ""
