"""Transactions from a file, for the terminal and the demo. A file holds what a request's `data.payload` does."""

import json
from pathlib import Path
from typing import Any

from gotgan.base.errors import BadInput, Problem
from gotgan.base.files import read_up_to, text_of
from gotgan.base.messages import Catalog
from gotgan.base.validation import parse
from gotgan.prepay.statement import Statement, admit

_text = Catalog(__file__)

EXAMPLE = Path(__file__).with_name("example.json")  # invented

_MAX_MEGABYTES = 8


def read_payload(path: Path = EXAMPLE) -> Any:
    content = text_of(read_up_to(path, _MAX_MEGABYTES), str(path))
    try:
        payload = json.loads(content)
        admit(payload)
    except (ValueError, RecursionError) as error:
        raise BadInput(Problem(_text("terminal.not_json", cause=str(error)), file=str(path))) from None
    except BadInput as error:
        raise BadInput(problem.in_file(str(path)) for problem in error.problems) from None
    parse(Statement, payload, file=str(path))
    return payload
