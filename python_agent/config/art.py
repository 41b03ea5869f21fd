"""The settings for how levels are dressed."""

from python_agent.config.section import Section


class Art(Section):
    pass
