"""Jobs are commands, and speak of options and files. A request has fields and uploads."""

import re

from python_agent.frontends.server.orders import Generation

_REWORDINGS = {
    r"a pack's theme needs --pack DIR": "this server was started without the pack of that theme",
    r"Give \[level\.\d+\] another seed, more tries,": "Order it with another seed",
    r"The nearest is \S+\.level:": "The nearest try:",
    r"\S+/nearest/(\S+)\.level is only the nearest": r"\1 stays as it was, since the nearest try missed",
    r"\blevels/(\S+)\.level is only": r"\1 is only",
    r", or raise --tries": "",
    r"; report/summary\.json has them all": "",
    r"; choose another --out folder.*": "",
    r"so only a --playtester of your own can play them": "so the server cannot play them",
    r"--from and --keep go together.*": "source and keep go together",
    r"\blike\.upload": "like",
    r"\bfrom\.upload|--from\b": "source",
}
_OPTION = re.compile(r"--([a-z]+(?:-[a-z]+)?)\b")


def without_options(words: str) -> str:
    def field(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return name if name in Generation.model_fields else option[0]

    for pattern, other in _REWORDINGS.items():
        words = re.sub(pattern, other, words)
    return _OPTION.sub(field, words)
