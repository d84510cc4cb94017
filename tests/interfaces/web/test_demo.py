"""The card demo under a cardholder's fingers, in a real browser."""

import pytest
from playwright.sync_api import expect

from gotgan.app import App
from gotgan.app.storage import runs
from testbed.browser import console, watched_page


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with App(home=tmp_path_factory.mktemp("demo")) as app, console(app) as address, watched_page(address) as tab:
        tab.set_viewport_size({"width": 390, "height": 800})
        tab.goto("/demo")
        yield app, tab


@pytest.fixture
def page(served):
    served[1].evaluate("localStorage.clear()")
    served[1].goto("/demo")
    return served[1]


@pytest.fixture
def payments(served):
    def count():
        return len(runs(served[0]).page().items)

    before = count()
    return lambda: count() - before


def say(page, words):
    expect(page.locator("#owed")).not_to_be_empty()  # the script has run
    turns = page.locator(".turn").count()
    page.fill("#chat input", words)
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_have_count(turns + 1)


def confirm(page):
    page.get_by_role("button", name="이대로 결제").click()


def test_taps_that_land_where_the_confirm_button_appears_pay_nothing(page, payments):
    # Tapping from inside the page keeps the rhythm of a finger, however busy the machine is.
    page.evaluate("""() => {
        window.taps = 0;
        window.finger = setInterval(() => {
            document.body.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
            for (const button of document.querySelectorAll(".confirm button")) button.click(), window.taps++;
        }, 150);
    }""")
    page.get_by_role("button", name="할부만").dblclick()
    page.wait_for_function("() => window.taps > 20")
    assert (payments(), page.locator(".turn").count()) == (0, 1)
    page.evaluate("clearInterval(window.finger)")
    page.get_by_role("button", name="이대로 결제").dblclick()
    expect(page.locator(".confirmation")).to_have_count(1)
    assert payments() == 1


def test_a_payment_survives_a_reload_and_is_not_made_again(page, payments):
    say(page, "치과")
    confirm(page)
    number = page.locator(".confirmation").inner_text()
    page.reload()
    expect(page.locator(".confirmation")).to_have_text(number)
    expect(page.locator(".paid")).to_contain_text("늘푸른치과의원")
    expect(page.locator("#owed")).to_have_text("2,343,200")
    say(page, "치과")
    say(page, "네")
    assert (payments(), number in page.locator(".answer").last.inner_text()) == (1, True)


@pytest.mark.parametrize("then", [confirm, lambda page: page.reload()], ids=["pressing again", "reloading"])
def test_a_confirmation_whose_reply_was_lost_is_shown_after(page, payments, then):
    say(page, "치과")
    page.route("**/console/demo", lambda route: (route.fetch(), route.abort()), times=1)
    confirm(page)
    expect(page.locator("#chat .problems")).to_be_visible()
    assert (payments(), page.locator(".confirmation").count()) == (1, 0)
    then(page)
    expect(page.locator(".confirmation")).to_contain_text("pc_")
    expect(page.locator(".paid")).to_have_count(1)
    assert payments() == 1
