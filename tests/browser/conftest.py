import pytest

from tests.support.browser import WIDE, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a breach of the content policy, or a request to another host."""
    faults = []
    with browser.new_context(viewport=WIDE) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        page.on(
            "request",
            lambda sent: sent.url.startswith(("file:", "http://127.0.0.1:")) or faults.append(sent.url),
        )
        yield page
    assert not faults
