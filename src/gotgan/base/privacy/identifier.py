"""What the detectors report."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    RESIDENT_NUMBER = "resident_number"  # 주민등록번호
    FOREIGNER_NUMBER = "foreigner_number"  # 외국인등록번호
    PASSPORT = "passport"
    DRIVER_LICENCE = "driver_licence"
    CARD = "card"
    ACCOUNT = "account"
    PHONE = "phone"
    EMAIL = "email"
    CREDENTIAL = "credential"  # a password, PIN, CVC or one-time code
    NAME = "name"
    ADDRESS = "address"


class Identifier(NamedTuple):
    kind: Kind
    start: int
    end: int
