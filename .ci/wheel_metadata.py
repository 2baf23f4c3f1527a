"""Gives the wheel its dependencies and extras from the sections of requirements.txt."""

import re
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Requirements(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        text = Path(self.root, "requirements.txt").read_text()
        found = re.findall(r"^# \[(\w+)\].*\n((?:\w.*\n)+)", text, re.MULTILINE)
        sections = {name: pins.split() for name, pins in found}
        extras = sections.keys() - {"site", "checks", "indirect"}
        metadata["dependencies"] = sections["site"]
        metadata["optional-dependencies"] = {n: sections[n] for n in extras}
