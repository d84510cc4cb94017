"""마이데이터 standard API responses, each saved with the `path` and `request` that it answers."""

from gotgan.importers.readers.mydata.activity import read_activity
from gotgan.importers.readers.mydata.calls import Bundle
from gotgan.importers.readers.mydata.holdings import read_holdings
from gotgan.importers.reading import Kind, Reading
from gotgan.importers.rules import Sorter


def read_mydata(text: str, sorter: Sorter) -> list[Reading]:
    facts = Reading("mydata", Kind.FACTS)
    bundle = Bundle(text, facts)
    read_holdings(bundle, facts)
    statements = list(read_activity(bundle, sorter))
    bundle.report_unread()
    facts.as_of = bundle.as_of or max((reading.as_of for reading in statements if reading.as_of), default=None)
    return [facts, *statements]
