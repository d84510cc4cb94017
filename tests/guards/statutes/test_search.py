"""One suite for both indexes, and what happens when Milvus or its embeddings fail."""

import json
import tomllib
import uuid
from contextlib import closing, suppress
from datetime import date
from importlib.resources import files
from unittest import mock

import pytest

from evals.sets import NO_SURPRISES, read_set, surprises
from evals.statutes.score import REGRESSION, missed
from gotgan.app import App
from gotgan.app.guards import gateway, statutes
from gotgan.base.errors import BadInput, NotConfigured, NotFound, Unavailable
from gotgan.guards.statutes.reading import read_law
from testbed.milvus import Embedder, Milvus
from testbed.model import ScriptedModel, Status
from testbed.needs import shared


@pytest.fixture(scope="module")
def milvus(tmp_path_factory):
    with Milvus(tmp_path_factory.mktemp("milvus")) as server:
        yield server


@pytest.fixture(scope="module")
def embedder(milvus):
    """After the server, so that nothing is downloaded for tests that will skip."""
    return Embedder()


@pytest.fixture
def embeddings(embedder):
    with ScriptedModel() as server:
        server.script("embeddings", embedder)
        yield server


@pytest.fixture
def hybrid(tmp_path, milvus, embeddings):
    settings = {"milvus_url": milvus.url, "embedding_url": embeddings.url, "embedding_model": uuid.uuid4().hex}
    with App(home=tmp_path / "home", milvus_retry_seconds=0, **settings) as app:
        yield app


@pytest.fixture(params=["bm25", "milvus"])
def search(request):
    """Searches, and checks that the index under test is the one that answered."""
    library = statutes(request.getfixturevalue("app" if request.param == "bm25" else "hybrid"))

    def hits(question, limit=5):
        found = library.search(question, limit)
        assert (found.backend, found.degraded) == (request.param, None)
        return found.hits

    hits.library = library
    return hits


def test_everyday_words_find_the_article_with_its_version_and_odd_ones_are_only_text(search, write_law):
    assert search("청약 철회") == ()
    search.library.add([write_law()])
    [best] = search("손해 나면 물어 준대요", limit=1)
    assert (best.article, best.clause, best.version_date) == ("제3조", "제1항", date(2025, 3, 1))
    assert best.citation.ko == "시험 거래법 제3조(손실보전의 금지) 제1항 [시행 2025-03-01]"
    assert search("Can I cancel?")[0].article == "제3조의2"
    assert search("시험거래법 1조")[0].title == "목적"
    assert search('철회" or law != "')[0].article == "제3조의2"
    assert all(hit.law == "시험 거래법" for hit in search("?!"))
    with pytest.raises(BadInput):
        search(" ")


def test_each_live_article_comes_once_and_only_in_its_newest_version(search, write_law):
    search.library.add([write_law()])
    search.library.add([write_law()])
    assert sorted(hit.article for hit in search("시험 거래법 제2조")) == ["제1조", "제3조", "제3조의2"]
    search.library.add([write_law(date="2026-01-01", days="30일")])
    assert "newer version" in search.library.add([write_law()]).skipped[0].en
    assert [hit.excerpt for hit in search("청약 철회") if hit.article == "제3조의2"] == [
        "소비자는 30일 이내에 청약을 철회할 수 있다."
    ]


def test_a_removed_law_is_not_found(search, write_law):
    search.library.add([write_law(), write_law(name="다른 법")])
    search.library.remove("시험거래법")
    assert {hit.law for hit in search("청약 철회")} == {"다른 법"}
    with pytest.raises(NotFound):
        search.library.remove("시험거래법")


def test_meaning_finds_what_shares_no_word(hybrid, write_law):
    statutes(hybrid).add([write_law()])
    assert statutes(hybrid).search("Violators must pay a fine").hits[0].clause == "제2항"


def test_search_degrades_while_milvus_is_down_and_recovers(hybrid, milvus, write_law):
    library = statutes(hybrid)
    library.add([write_law()])
    milvus.kill()
    try:
        found = library.search("청약 철회")
    finally:
        milvus.start()
    assert (found.backend, found.hits[0].article) == ("bm25", "제3조의2")
    assert "Milvus server does not answer" in found.degraded.en
    assert library.search("청약 철회").backend == "milvus"


def test_a_law_added_during_an_outage_is_searched_and_the_gap_is_reported(hybrid, embeddings, embedder, write_law):
    library = statutes(hybrid)
    embeddings.script("embeddings", Status(500), embedder)
    assert library.add([write_law()]).degraded
    found = library.search("청약 철회")
    assert found.hits[0].article == "제3조의2"
    assert "statutes reindex" in found.degraded.en
    assert library.reindex() is None
    assert library.status().backend == "milvus"


def test_questions_are_masked_and_the_switch_stops_embedding_too(hybrid, embeddings, write_law):
    statutes(hybrid).add([write_law()])
    statutes(hybrid).search("010-2000-0017 철회")
    gateway(hybrid).switch.turn(on=False)
    assert "switched the model off" in statutes(hybrid).search("벌금").degraded.en
    assert embeddings.requests[-1].body["input"] == ["[phone] 철회"]


def test_milvus_without_embeddings_names_the_missing_setting(tmp_path):
    with pytest.raises(NotConfigured, match="GOTGAN_EMBEDDING_URL"):
        statutes(App(home=tmp_path, milvus_url="http://127.0.0.1:1"))


def test_a_faulty_file_loads_nothing_and_a_readme_is_passed_over(app, write_law):
    folder = write_law().parent
    (folder / "README.md").write_text("# About")
    broken = write_law(name="깨진 법", date="")
    with pytest.raises(BadInput, match="깨진 법"):
        statutes(app).add([folder])
    assert statutes(app).status().laws == ()
    broken.unlink()
    assert "README.md" in statutes(app).add([folder]).skipped[0].en


def test_another_process_sees_a_new_law_at_once(tmp_path, database_url, write_law):
    with App(home=tmp_path, database_url=database_url) as one, App(home=tmp_path, database_url=database_url) as two:
        assert statutes(two).search("철회").hits == ()
        statutes(one).add([write_law()])
        assert statutes(two).search("철회").hits[0].article == "제3조의2"


def test_the_command_adds_and_searches_and_the_route_agrees(gotgan, client, write_law):
    assert "조문 3개" in gotgan("statutes", "add", write_law()).stdout
    printed = json.loads(gotgan("statutes", "search", "청약", "철회", "--json").stdout)
    assert printed["hits"][0]["version_date"] == "2025-03-01"
    assert printed == client.get("/api/statutes/search", params={"q": "청약 철회"}).json()
    assert client.get("/api/statutes").json()["articles"] == 3


def test_recall_on_the_lay_questions_that_the_vocabulary_was_written_for(app):
    library = statutes(app)
    library.add([shared("statutes")])
    lines = read_set(REGRESSION)
    assert surprises(lines, missed(library, lines)) == NO_SURPRISES
    titles = {
        "내 빚이 어디로 팔렸는지 알고 싶어요": "채권자변동정보의 열람 등",
        "드론으로 사람을 찍어도 되나요": "이동형 영상정보처리기기의 운영 제한",
        "피해자 여럿이 같이 조정을 낼 수 있나요": "집단분쟁조정",
        "자문사가 번 만큼 보수를 달래요": "성과보수의 제한",
    }
    for question, title in titles.items():
        assert title in [hit.title for hit in library.search(question).hits], question


def test_every_gloss_belongs_to_a_real_article():
    laws = [read_law(path) for path in shared("statutes").glob("*.md") if path.stem not in ("README", "duties")]
    for name, glosses in tomllib.loads(
        files("gotgan.guards.statutes").joinpath("glosses.toml").read_text("utf-8")
    ).items():
        titles = "\n".join(article.title for law in laws if law.name.startswith(name) for article in law.articles)
        assert [part for part in glosses if part not in titles] == []


def test_a_collection_that_was_left_without_its_indexes_is_made_again(hybrid, write_law, milvus):
    from pymilvus import MilvusClient, MilvusException

    with mock.patch.object(MilvusClient, "create_index", side_effect=MilvusException), suppress(Unavailable):
        statutes(hybrid).add([write_law()])
    statutes(hybrid).add([write_law()])
    assert statutes(hybrid).search("청약 철회", 1).backend == "milvus"
    with closing(MilvusClient(milvus.url)) as client:
        assert {len(client.list_indexes(it)) for it in client.list_collections()} == {2}
