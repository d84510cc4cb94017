"""What an answer is found by: `A-7K3M-9QX2-4TBD-0HCE` for a chat's reply, and `R-42` for the result of run 42."""

import hashlib
import re
import unicodedata

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, which survive being read out
_LOOKALIKES = str.maketrans("OIL", "011")
_LENGTH, _GROUP = 16, 4


def of_reply(*parts: bytes) -> str:
    """A digest, so that a reply made again after a crash carries the same reference."""
    digest = hashlib.sha256(b"\n".join(parts)).digest()
    return _grouped("".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_LENGTH]))


def of_run(run_id: int) -> str:
    return f"R-{run_id}"


def reply_named(typed: str) -> str | None:
    found = re.fullmatch(rf"A([{_LETTERS}]{{{_LENGTH}}})", _bare(typed).translate(_LOOKALIKES))
    return _grouped(found[1]) if found else None


def run_named(typed: str) -> int | None:
    found = re.fullmatch(r"R?([0-9]{1,18})", _bare(typed))
    return int(found[1]) if found else None


def confirmation_named(typed: str) -> str | None:
    found = re.fullmatch(r"(?:PC)?([0-9A-F]{32})", _bare(typed))
    return f"pc_{found[1].lower()}" if found else None


def _bare(typed: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()


def _grouped(letters: str) -> str:
    return "-".join(["A", *(letters[at : at + _GROUP] for at in range(0, _LENGTH, _GROUP))])
