"""Random bodies nearly always stop at validation. These put real parts into most, so that the rest goes deeper."""

import zlib

import schemathesis

from testbed.households import document

REAL = {"customer_id": 1, "household": document(), "company": "ACME", "peers": [], "paths": 200}


@schemathesis.hook
def map_body(context, body):
    if not isinstance(body, dict) or zlib.crc32(ascii(body).encode()) % 4 == 0:
        return body
    if "as_of" in body and context.operation.path.startswith("/api/customers"):
        return body | {name: REAL["household"][name] for name in ("as_of", "members")}
    if "household" in body:
        body = body | {"paths": REAL["paths"]}
    return body | {name: value for name, value in REAL.items() if name in body}
