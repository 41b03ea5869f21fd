"""The second plugin by which a test uses ours in the real editor."""

import shutil

from python_agent.paths import GODOT_PROJECT

PLUGIN = '[plugin]\nname="Test"\ndescription=""\nauthor=""\nversion="1"\nscript="explain_level.gd"\n'
# An extracted texture would be imported a second time, at a moment that the test cannot know.
SETTINGS = """
[editor_plugins]
enabled=PackedStringArray("res://addons/towerforge_editor/plugin.cfg", "res://driver/plugin.cfg")
[importer_defaults]
scene={"gltf/embedded_image_handling": 3}
[rendering]
renderer/rendering_method="gl_compatibility"
[audio]
driver/driver="Dummy"
"""


def add_driver(project):
    (project / "driver").mkdir()
    (project / "driver/plugin.cfg").write_text(PLUGIN)
    for script in ("hands.gd", "edit_level.gd", "explain_level.gd"):
        shutil.copy(GODOT_PROJECT / "tests" / script, project / "driver")
    with (project / "project.godot").open("a") as settings:
        settings.write(SETTINGS)
