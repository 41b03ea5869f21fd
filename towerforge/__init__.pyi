from python_agent import *  # noqa: F403
