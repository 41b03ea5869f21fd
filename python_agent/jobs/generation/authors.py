"""Which designer writes an order."""

from dataclasses import dataclass
from pathlib import Path

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError, SetupError
from python_agent.jobs.saved_runs import policy_file
from python_agent.learning.envs.dressing import dresser_beside, use_dresser
from python_agent.learning.onnx_session import FORMAT, open_policy
from python_agent.learning.policies.policy_file import WAVES
from python_agent.paths import CLASSIC_DESIGNER, SHIPPED_DESIGNER


@dataclass(frozen=True)
class Author:
    path: Path
    metadata: dict[str, str]

    @property
    def version(self) -> int:
        return 2 if WAVES in self.metadata else 1

    @property
    def request(self) -> Message:
        """How the addon's loop is told of it."""
        return {"policy": str(self.path.absolute())}


def author_for(godot: GodotClient, policy: Path | str | None) -> Author:
    """Call `ready_project` before the engines start. One of version 1 has the client use its panel."""
    path, can_design = policy_file(Path(policy or SHIPPED_DESIGNER), "designer"), godot.facts["designs"]
    if path.resolve() == SHIPPED_DESIGNER.resolve() and not (can_design and godot.facts["panel"] == 2):
        path = CLASSIC_DESIGNER
    session = open_policy(path, {"format": str(FORMAT), "agent": "designer"})
    author = Author(path, session.get_modelmeta().custom_metadata_map)
    if author.version == 1:
        godot.use_panel(min(int(author.metadata.get("panel", 1)), godot.facts["panel"]))
    elif not can_design:
        raise SetupError(f"{path} needs the core and the ONNX extension. Run `towerforge setup`.")
    elif godot.facts["panel"] == 1:
        raise InputError(f"{path} writes for panel 2; leave out environment.panel, or --policy")
    if godot.skins:
        use_dresser(godot, dresser_beside(path))
    return author
