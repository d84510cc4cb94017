"""A turn's promises: once for each message, nothing lost, faults told apart, and no identifier kept."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from gotgan.advice.supervisor.model import MAX_MESSAGE
from gotgan.app.household import households
from gotgan.app.storage import database, evidence, outbox, runs
from gotgan.base.errors import Unavailable
from gotgan.base.messages import Language, Text
from gotgan.retirement.planner import Study
from gotgan.storage.runs.model import RunStatus
from gotgan.storage.turns import NotYourConversation
from gotgan.storage.turns.sql import SqlTurnStore
from testbed.faults import count_rows, failing_write
from testbed.households import household
from testbed.talk import STRETCHED, Talk

ROUTE = "/agents/supervisor/run"
LATER = "은퇴를 2년 늦추면?"
CORRECTION = "내 국민연금은 162만원이야"


@pytest.fixture
def logged():
    """The log's lines, parsed."""
    lines, logger = [], logging.getLogger("gotgan")
    handler, level = logging.Handler(), logger.level
    handler.emit = lambda record: lines.append(json.loads(record.getMessage()))
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    yield lines
    logger.removeHandler(handler)
    logger.setLevel(level)


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def pension(talk):
    version = households(talk.app).get(talk.customer_id)
    return version.number, version.household.members[0].national_pension.expected_monthly


def test_racing_duplicates_do_the_work_once_and_share_its_bytes(app_on_each_database):
    talk = Talk(app_on_each_database)
    talk(LATER)
    before = count_rows(database(talk.app), "analysis_runs")

    with ThreadPoolExecutor(8) as pool:
        replies = set(pool.map(lambda _: talk.send("거기서 1년 더", message_id="twin", force=True), range(8)))

    assert [json.loads(it)["chat"]["changes"] for it in replies] == [{"retirement_age": 66}]
    assert count_rows(database(talk.app), "analysis_runs") - before == 3  # a parent and its two children


def test_different_turns_of_one_conversation_run_one_at_a_time(talk):
    talk(LATER)

    with ThreadPoolExecutor(3) as pool:
        ages = pool.map(lambda _: talk("거기서 1년 더")["chat"]["changes"]["retirement_age"], range(3))

    assert sorted(ages) == [66, 67, 68]


def test_a_reused_run_answers_only_the_same_question(talk):
    first = talk(LATER)
    same, english = Talk(talk.app, talk.customer_id)("65세에 은퇴하면?"), talk("65세에 은퇴하면?", Language.EN)
    others = [talk(it) for it in ("왜?", "얼마까지 써도 돼?", "친구는 55세에 은퇴했는데 나는 65세에 은퇴하면?")]

    assert (same["run_id"], same["meta"]["reused"], same["chat"]) == (first["run_id"], True, first["chat"])
    assert (english["run_id"], "retirement age 65" in english["chat"]["reply"]) == (first["run_id"], True)
    assert all(it["chat"]["changes"] == {"retirement_age": 65} for it in others)
    assert len({it["chat"]["reply"] for it in (first, *others)}) == 4


def test_the_reply_carries_its_evidence_and_the_outbox_writes_the_graph_later(talk):
    response = talk(LATER)
    run_id = response["run_id"]

    assert response["graph_status"]["deferred"]
    assert {it["evidence_id"] for it in response["rule_checks"]} <= {
        it["evidence_id"] for it in response["evidence_refs"]
    }
    assert (runs(talk.app).get(run_id).status, evidence(talk.app).paths(run_id)) == ("COMPLETED", None)
    assert outbox(talk.app).drain() == 1
    assert "FH_COVERAGE_GAP_CANCER" in {path.rule_code for path in evidence(talk.app).paths(run_id)}


def test_a_correction_is_saved_only_after_a_yes(talk):
    offer = talk(CORRECTION)["chat"]
    assert (offer["status"], "125만 원 → 162만 원" in offer["reply"]) == ("clarification_needed", True)
    talk("아니요")
    talk("네")
    assert pension(talk) == (1, 1_250_000)

    talk(CORRECTION)
    saved = talk("네")
    talk("네")

    assert pension(talk) == (2, 1_620_000)
    assert (saved["household_version"], saved["chat"]["changes"]) == (2, {})
    assert (
        max(it["national_pension"] for it in saved["analysis_results"]["retirement_simulation"]["years"])
        == 12 * 1_620_000
    )
    assert households(talk.app).get(talk.customer_id, 1).household == household(**STRETCHED)


def test_a_yes_whose_turn_was_not_committed_saves_no_second_version(talk, monkeypatch):
    talk(CORRECTION)
    with monkeypatch.context() as patch:
        patch.setattr(SqlTurnStore, "commit", raising(Unavailable(Text.verbatim("down"))))
        assert talk("네", message_id="yes")["chat"]["status"] == "failed"

    assert "저장했습니다" in talk.reply("네", message_id="yes")
    assert pension(talk) == (2, 1_620_000)


def test_a_yes_to_a_household_that_has_changed_since_is_asked_again(talk):
    talk(CORRECTION)
    households(talk.app).replace(talk.customer_id, household(**STRETCHED, loans=[]))

    assert talk("네")["chat"]["status"] == "clarification_needed"
    assert pension(talk) == (2, 1_250_000)
    talk("네")
    assert pension(talk) == (3, 1_620_000)
    assert households(talk.app).get(talk.customer_id).household.loans == ()


@pytest.mark.parametrize(
    ("error", "cause", "on_retry"),
    [(Unavailable(Text.verbatim("down")), "unavailable", "answered"), (ZeroDivisionError(), "internal", "failed")],
)
def test_a_fault_is_a_200_and_only_a_lasting_one_is_stored(client, talk, monkeypatch, logged, error, cause, on_retry):
    talk("생활비를 280만원으로 하면?")
    body = talk.body(f"거기에 {LATER}", trace_id="trace-1")
    with monkeypatch.context() as patch:
        patch.setattr(Study, "simulate", raising(error))
        failed = client.post(ROUTE, json=body)

    said = failed.json()["chat"]
    assert (failed.status_code, said["status"], said["changes"]) == (200, "failed", {"monthly_expense": 2_800_000})
    [line] = [it for it in logged if it["event"] == "turn_failed"]
    assert (line["trace_id"], line["cause"], line["error"]) == ("trace-1", cause, type(error).__name__)
    assert client.post(ROUTE, json=body).json()["chat"]["status"] == on_retry


def test_whichever_write_fails_there_is_a_reply_and_no_run_is_left_open(talk):
    talk(LATER)
    statuses = []
    while statuses[-3:] != ["answered"] * 3 or len(statuses) < 15:
        with failing_write(database(talk.app), len(statuses)):
            response = talk(f"생활비를 {200 + len(statuses)}만원으로 하면?")
        statuses.append(response["chat"]["status"])
        if statuses[-1] == "answered":
            assert runs(talk.app).get(response["run_id"]).result["chat"]["changes"] == response["chat"]["changes"]

    assert set(statuses) == {"answered", "failed"}
    assert runs(talk.app).page(status=RunStatus.RUNNING).items == []


def test_a_retry_gets_the_stored_bytes_and_another_message_under_its_id_is_refused(client, talk):
    body = talk.body(LATER)
    first = client.post(ROUTE, json=body)

    assert client.post(ROUTE, json=body | {"trace_id": "again"}).content == first.content
    assert client.post(ROUTE, json=body | {"message": "은퇴를 3년 늦추면?"}).status_code == 422
    assert client.post(ROUTE, json=body | {"changes": {"monthly_saving": 0}}).status_code == 422


def test_a_faulty_request_is_refused_by_name_and_starts_no_run(client, talk):
    for fields, status, named in [
        ({"message": "가" * (MAX_MESSAGE + 1)}, 422, "1000"),
        ({"message": " \n"}, 422, "message"),
        ({"session_id": None}, 422, "session_id"),
        ({"mode": "REPORT"}, 422, "CHAT"),
        ({"workflow_type": "FINANCIAL_HEALTH"}, 422, "workflow_type"),
        ({"changes": {"retirement_age": 40}}, 422, "retirement_age"),
        ({"customer_id": 99}, 404, "99"),
    ]:
        refused = client.post(ROUTE, json=talk.body(LATER) | fields)
        assert (refused.status_code, named in refused.json()["detail"]) == (status, True), fields

    assert count_rows(database(talk.app), "analysis_runs") == 0


def test_a_conversation_belongs_to_one_customer_and_one_caller(talk):
    talk.send("안녕하세요", owner="bank-a")

    with pytest.raises(NotYourConversation):
        talk.send("안녕하세요", owner="bank-b")
    with pytest.raises(NotYourConversation):
        Talk(talk.app).send("안녕하세요", owner="bank-a", session_id=talk.session_id)


def test_no_identifier_is_stored_logged_sent_or_echoed(app_with_model, model, logged):
    secrets = ["680315-1999991", "010-4821-7733", "gildong@example.com", "홍길동"]
    told = f"제 이름은 {secrets[3]}입니다. 주민번호 {secrets[0]}, 전화 {secrets[1]}, 메일 {secrets[2]}."
    talk = Talk(app_with_model)

    replies = [talk.send(f"{told} {question}") for question in (LATER, "그걸 좀 거시기하면 노후가 어찌 되려나")]
    outbox(talk.app).drain()

    assert json.loads(replies[0])["chat"]["changes"] == {"retirement_age": 65}
    assert any("[phone]" in it.content for it in model.requests)
    stored = b"".join(file.read_bytes() for file in talk.app.home.rglob("*") if file.is_file())
    elsewhere = json.dumps([logged, [it.body for it in model.requests]], ensure_ascii=False).encode()
    assert "은퇴 나이 65세".encode() in stored
    assert [it for it in secrets if it.encode() in stored + elsewhere + b"".join(replies)] == []


def test_the_command_converses_and_leaves_no_graph_unwritten(talk, gotgan):
    done = gotgan("chat", talk.customer_id, stdin=f"{LATER}\n\n{'가' * (MAX_MESSAGE + 1)}\n그럼 3년은?\n종료\n안녕\n")

    assert done.returncode == 0
    assert ("은퇴 나이 65세" in done.stdout, "은퇴 나이 66세" in done.stdout, "안녕하세요" in done.stdout) == (
        True,
        True,
        False,
    )
    assert str(MAX_MESSAGE) in done.stderr
    assert outbox(talk.app).waiting() == 0
