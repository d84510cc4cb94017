"""What the library answers with."""

from datetime import date

from pydantic import Field

from gotgan.base.figures import Record
from gotgan.base.messages import Text


class Citation(Record):
    law: str
    article: str
    clause: str = Field(description="The paragraph or item, or empty for the whole article")
    title: str | None = None
    excerpt: str | None = Field(None, description="Null when the article's text is not loaded")
    version_date: date | None = Field(None, description="When the loaded version takes effect (시행일자)")
    citation: Text = Field(description="All of that in one line, which says so if the text is not loaded")


class Hit(Citation):
    title: str
    excerpt: str
    version_date: date


class Found(Record):
    hits: tuple[Hit, ...]
    backend: str = Field(description="The index that answered: `bm25` or `milvus`")
    degraded: Text | None = Field(None, description="Why the configured index did not answer")


class LoadedLaw(Record):
    name: str
    version_date: date
    articles: int


class Added(Record):
    laws: tuple[LoadedLaw, ...]
    skipped: tuple[Text, ...] = Field(description="Files that were passed over, and why")
    degraded: Text | None = None


class LibraryStatus(Record):
    laws: tuple[LoadedLaw, ...]
    articles: int
    backend: str
    degraded: Text | None = None
