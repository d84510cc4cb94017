"""Reading a file that a user named."""

from pathlib import Path

from charset_normalizer import from_bytes

from gotgan.base.errors import BadInput, Problem, TooLarge
from gotgan.base.messages import Catalog

_text = Catalog(__file__, "validation.toml")


def read_up_to(path: Path, megabytes: int) -> bytes:
    """Stops at the limit rather than asking for the size, which a pipe does not tell."""
    try:
        with path.open("rb") as file:
            content = file.read(megabytes * 2**20 + 1)
    except OSError as error:
        cause = "folder" if path.is_dir() else "no_such_file" if type(error) is FileNotFoundError else "unreadable_file"
        raise BadInput(Problem(_text(cause, reason=str(error.strerror)), file=str(path))) from None
    if len(content) > megabytes * 2**20:
        raise TooLarge(Problem(_text("file_too_large", megabytes=megabytes), file=str(path)))
    return content


def text_of(content: bytes, file: str | None = None) -> str:
    # A table of numbers is "noise" to the library, so its threshold for that is lifted.
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=1).best()
    if decoded is None:
        raise BadInput(Problem(_text("not_text"), file=file))
    return str(decoded)
