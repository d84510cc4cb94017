import json

import pytest
import typer

from gotgan.importers.uploads import Upload
from gotgan.interfaces.cli import importing
from testbed.needs import shared
from testbed.statements import card, encrypted, locked_zip, typical_export

EXPORT = typical_export()
CARD = card(("2026-03-03 18:00", "[red]꽃집\x1b[2J", 30_000))


@pytest.fixture
def run(gotgan, tmp_path):
    for upload in (EXPORT, CARD, locked_zip(EXPORT, "1234")):
        (tmp_path / upload.name).write_bytes(upload.content)
    return gotgan


def test_import_prints_what_was_read_skipped_and_merged(run):
    shown = run("import", EXPORT.name, "--spouse", CARD.name, "--lang", "en").stdout
    for words in (
        "18 read, 2 skipped",
        "also listed as a debt",
        "spouse, card statement",
        "spending ₩2,076,000",
        "customer 1",
    ):
        assert words in shown


def test_import_json_is_one_document_in_the_contracts_shape(run):
    report = json.loads(run("import", "locked.zip", "--password", "1234", "--json").stdout)
    assert [report[key] for key in ("customer_id", "income_won", "spending_won", "net_worth_won")] == [
        1,
        8_000_000,
        2_046_000,
        502_500_001,
    ]
    assert [report["files"][0][key] for key in ("layout", "rows_read", "rows_skipped")] == ["banksalad", 18, 2]


@pytest.mark.parametrize(
    ("name", "cause"), [("locked.zip", "--password"), ("gone.csv", "그런 파일이 없습니다"), (".", "폴더입니다")]
)
def test_bad_input_exits_2_and_names_the_file(run, name, cause):
    result = run("import", name, "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{name}: ")
    assert cause in result.stderr


def test_a_terminal_is_asked_for_each_files_own_password(app, tmp_path, monkeypatch):
    paths = []
    for upload in (locked_zip(CARD, "1234"), encrypted(EXPORT, "650120")):
        paths.append(tmp_path / upload.name)
        paths[-1].write_bytes(upload.content)
    answers = iter(["wrong", "1234", "650120"])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(typer, "prompt", lambda *_, **__: next(answers))
    assert importing.import_paths(app, paths).report.spending_won == 2_076_000


def test_export_writes_a_file_that_imports_again_and_overwrites_nothing(run, tmp_path):
    run("import", EXPORT.name)
    assert run("export", "1", "--out", "home.yaml").returncode == 0
    assert json.loads(run("import", "home.yaml", "--json").stdout)["net_worth_won"] == 502_500_001
    assert run("export", "1", "--format", "form", "--out", "home.yaml").returncode == 2
    assert "cashflow:" in (tmp_path / "home.yaml").read_text()
    assert len(run("export", "1", "--format", "csv").stdout.splitlines()) == 19


def test_files_are_uploaded_over_http(client):
    locked = [("files", locked_zip(EXPORT, "1234")[:2])]
    refused = client.post("/api/imports", files=locked)
    assert (refused.status_code, refused.json()["type"]) == (422, "urn:gotgan:password-needed")
    assert refused.json()["problems"][0]["file"] == "locked.zip"
    first = client.post("/api/imports", files=locked, data={"password": "1234"}).json()
    second = client.post(
        "/api/imports", files=[("spouse", CARD[:2])], data={"customer_id": first["customer_id"]}
    ).json()
    assert (first["spending_won"], second["spending_won"], second["version"]) == (2_046_000, 2_076_000, 2)
    again = {"customer_id": first["customer_id"], "replace": True}
    assert client.post("/api/imports", files=[("files", CARD[:2])], data=again).json()["spending_won"] == 30_000
    assert client.post("/api/imports", data={"password": "x"}).status_code == 422


def test_the_reference_samples_give_their_known_totals(load):
    folder = shared("formats")
    for case in json.loads((folder / "expected.json").read_text()):
        uploads = (Upload(name, (folder / name).read_bytes()) for name in case["files"])
        report = load(*uploads, password=case.get("password")).report.document()
        found = report["files"][0] | report
        assert {key: found[key] for key in case["want"]} == case["want"], case["name"]
