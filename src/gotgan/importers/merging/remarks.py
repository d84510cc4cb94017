"""What merging has to say, and about which sources."""

from collections import defaultdict
from dataclasses import dataclass, field

from gotgan.base.messages import Catalog, Text
from gotgan.household.model import Role

wording = Catalog(__file__)


@dataclass
class Remarks:
    notes: list[Text] = field(default_factory=list)
    warnings: list[Text] = field(default_factory=list)
    about: defaultdict[str, list[Text]] = field(default_factory=lambda: defaultdict(list))  # by a source's name

    def note(self, text: Text, *names: str) -> None:
        self._add(self.notes, text, names)

    def warn(self, text: Text, *names: str) -> None:
        self._add(self.warnings, text, names)

    def _add(self, texts: list[Text], text: Text, names: tuple[str, ...]) -> None:
        for listed in (texts, *(self.about[name] for name in names)):
            if text not in listed:
                listed.append(text)


def whose(role: Role | str) -> Text:
    return wording(f"name.{role}")
