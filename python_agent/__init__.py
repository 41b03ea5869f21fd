"""Towerforge's source. `towerforge` gives the same public names, which `__init__.pyi` lists.

They load on first use, so that the command line starts fast and a light installation needs no torch.
"""

import os
import sys

import lazy_loader

from python_agent.distribution import explaining_missing_packages
from python_agent.former_names import FormerNames

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
sys.meta_path.append(FormerNames())
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = explaining_missing_packages()(_load)
