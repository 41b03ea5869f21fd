"""The settings for the trainer's ways out of a rut."""

from python_agent.config.section import Section


class Aids(Section):
    pass
