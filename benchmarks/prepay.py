"""A prepayment turn over 200 transactions beside an empty graph."""

import json
import random
import tempfile
import uuid
from datetime import date, timedelta
from statistics import median

from benchmarks.floor import empty_graph, milliseconds
from gotgan.app import App
from gotgan.app.prepay import prepay
from gotgan.prepay.files import read_payload
from gotgan.prepay.wire import PrepayRequest

TRANSACTIONS, ROUNDS = 200, 200
MESSAGES = (
    "지난주 스벅 빼고 다 미리 낼게",
    "10만원 넘는 할부 중에 큰 거 세 개",
    "70만원으로 뭘 먼저 갚는 게 이득이야?",
    "쿠팡이랑 홈플",
)


def payload() -> dict:
    """The example's transactions over and over, with other amounts and a hundred more merchants."""
    example, draw = read_payload(), random.Random(1)
    rows = []
    for number in range(TRANSACTIONS):
        row = draw.choice(example["transactions"]) | {"tx_id": f"TX20261021-{number:03}"}
        if not row["installment_months"]:
            day = date.fromisoformat(example["today"]) - timedelta(days=draw.randrange(40))
            row |= {"amount": draw.randrange(10, 2_000) * 100, "date": day.isoformat()}
        rows.append(row | ({"merchant": f"동네가게 {number}호점"} if number % 2 else {}))
    return example | {"transactions": rows}


def timings() -> dict[str, float]:
    """From a request's JSON to the reply's, with every commit, on SQLite."""
    floor, data = empty_graph(), {"source_code": "card", "payload": payload()}
    taken: dict[str, list[float]] = {"floor": [], "turn": [], "replay": []}
    with tempfile.TemporaryDirectory() as home, App(home=home) as app:
        for number in range(ROUNDS):
            request = {"session_id": uuid.uuid4().hex, "message_id": "1", "message": MESSAGES[number % len(MESSAGES)]}
            body = json.dumps(request | {"data": data})

            def send(body: str = body) -> None:
                assert b'"select_proposed"' in prepay(app).chat(PrepayRequest(**json.loads(body)))

            for name, work in (("floor", floor), ("turn", send), ("replay", send)):
                taken[name].append(milliseconds(work))
    return {name: median(times) for name, times in taken.items()}


def main() -> None:
    ms = timings()
    print(f"An empty nine-node graph: {ms['floor']:.1f} ms")
    for name, what, target in (
        ("turn", f"A turn that brings {TRANSACTIONS} transactions", 5),
        ("replay", "The same again", 1.5),
    ):
        ratio = ms[name] / ms["floor"]
        print(f"{what}: {ms[name]:.1f} ms, {ratio:.1f}× (target {target}×: {'met' if ratio <= target else 'MISSED'})")


if __name__ == "__main__":
    main()
