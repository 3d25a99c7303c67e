import pytest
from playwright.sync_api import expect

from phenosieve.results.report import render_report
from tests.support.browser import NARROW, scrolls_sideways
from tests.support.results import HOSTILE, hostile_result, trio_result


def saved(result, folder):
    (folder / "report.html").write_bytes(render_report(result))
    return (folder / "report.html").as_uri()


@pytest.fixture
def report(page, tmp_path):
    page.goto(saved(trio_result(), tmp_path))
    return page


def genes(page):
    return page.locator(".gene:visible > summary .symbol").all_inner_texts()


def test_it_asks_for_nothing_but_itself(page, tmp_path):
    asked, url = [], saved(trio_result(), tmp_path)
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url)
    page.get_by_role("button", name="Open all").click()
    page.wait_for_load_state("networkidle")
    assert asked == [url]


def test_its_policy_stops_any_other_script(browser, tmp_path):
    with browser.new_page() as page:
        page.goto(saved(trio_result(), tmp_path))
        page.evaluate(
            "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
        )
        assert page.evaluate("window.ran") is None


def test_the_first_screen_has_the_case_and_the_top_three(report):
    for part in [report.locator(".case"), *report.locator(".leaders li").all(), report.locator(".purpose")]:
        expect(part).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("gene", ["ABLIM1", "DHODH", "SCN1A"]),
        ("phenotype", ["SCN1A", "DHODH", "ABLIM1"]),
        ("position", ["SCN1A", "ABLIM1", "DHODH"]),
    ],
)
def test_it_sorts(report, order, expected):
    report.get_by_label("Sort by").select_option(order)
    assert genes(report) == expected
    report.get_by_label("Sort by").select_option("rank")
    assert genes(report) == ["DHODH", "SCN1A", "ABLIM1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("scn1", ["SCN1A"]),
        ("syndrome MILLER", ["DHODH"]),
        ("Gly152", ["DHODH"]),
        ("chr16:2,060", ["DHODH"]),
        ("seizure", ["SCN1A"]),
        ("(.*", []),
    ],
)
def test_it_searches(report, text, expected):
    report.get_by_role("searchbox").fill(text)
    assert genes(report) == expected
    expect(report.locator("#shown")).to_have_text(f"Filtered: {len(expected)} of 3 shown.")


@pytest.mark.parametrize(
    ("control", "value", "expected"),
    [
        ("Genotype", "AD", ["SCN1A", "ABLIM1"]),
        ("Evidence", "disease", ["DHODH", "SCN1A"]),
        ("Evidence", "pathogenic", ["DHODH"]),
        ("Evidence", "de-novo", ["SCN1A"]),
        ("Evidence", "organism", ["DHODH"]),
        ("Ranks", "1", ["DHODH"]),
    ],
)
def test_it_filters(report, control, value, expected):
    report.get_by_label(control, exact=True).select_option(value)
    assert genes(report) == expected


def test_a_top_candidate_opens_by_keyboard_even_when_filtered_out(report):
    report.get_by_role("searchbox").fill("miller")
    report.get_by_role("link", name="SCN1A").press("Enter")
    expect(report.locator("#gene-2 .variants")).to_be_in_viewport()


def test_it_reads_without_scripts(browser, tmp_path):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(saved(trio_result(), tmp_path))
        assert not page.locator("#controls").is_visible()
        page.locator("#gene-2 > summary").click()
        assert page.locator("#gene-2 .variants").is_visible()


def test_print_has_every_genes_evidence_and_no_controls(report):
    assert not report.locator("#gene-3 .variants").is_visible()
    report.emulate_media(media="print")
    assert report.evaluate("document.querySelector('#gene-3 .variants').checkVisibility()")
    assert not report.locator("#controls").is_visible()


@pytest.mark.parametrize("result", [trio_result(), hostile_result()], ids=["plain", "long names"])
@pytest.mark.parametrize("width", [320, NARROW["width"], 700, 920])
def test_it_fits_a_narrow_screen(page, tmp_path, result, width):
    page.set_viewport_size(NARROW | {"width": width})
    page.goto(saved(result, tmp_path))
    page.get_by_role("button", name="Open all").click()
    assert not scrolls_sideways(page)


def test_hostile_text_stays_text(page, tmp_path):
    page.goto(saved(hostile_result(), tmp_path))
    expect(page.get_by_role("heading", level=1)).to_have_text("trio" + HOSTILE)
    page.get_by_role("searchbox").fill("dravet " + HOSTILE)
    assert genes(page) == ["SCN1A" + HOSTILE]
    assert page.title().startswith("trio<img")
    assert page.locator("img").count() == 0
