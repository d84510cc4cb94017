"""One run's artifacts. A branch puts its work here and passes on only the names, so two reports cannot mix."""

from dataclasses import dataclass
from pathlib import PurePath

from gotgan.base.figures import Record
from gotgan.base.messages import Language
from gotgan.base.rendering.charts import to_svg
from gotgan.research.analysis.section import Section
from gotgan.research.branches import Material, read_material
from gotgan.storage.runs.artifacts import Artifact, Artifacts

_MEDIA_TYPES = {
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".html": "text/html; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".csv": "text/csv; charset=utf-8",
}


class Shelved(Record):
    """The names of what one branch made."""

    data: str
    section: str
    charts: tuple[str, ...]


@dataclass(frozen=True)
class Shelf:
    artifacts: Artifacts
    run_id: int

    def put(self, files: dict[str, bytes]) -> None:
        made = (Artifact(name, _MEDIA_TYPES[PurePath(name).suffix], content) for name, content in files.items())
        self.artifacts.put(self.run_id, *made)

    def put_branch(self, key: str, material: Material, section: Section, language: Language) -> Shelved:
        charts = {
            f"{key}-chart-{number}.svg": to_svg(chart.spec, chart.title, language).encode()
            for number, chart in enumerate(section.charts, 1)
        }
        names = Shelved(data=f"{key}.data.json", section=f"{key}.section.json", charts=tuple(charts))
        records = {names.data: material, names.section: section}
        self.put(charts | {name: record.model_dump_json().encode() for name, record in records.items()})
        return names

    def content(self, name: str) -> bytes:
        return self.artifacts.get(self.run_id, name).content

    def material(self, key: str, names: Shelved) -> Material:
        return read_material(key, self.content(names.data))

    def section(self, names: Shelved) -> Section:
        return Section.model_validate_json(self.content(names.section))
