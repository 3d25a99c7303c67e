import gzip
import json
import time

import pytest
from playwright.sync_api import expect

from phenosieve.example import EXAMPLE_TERMS, EXAMPLE_VCF
from phenosieve.web.local import backend
from tests.support.browser import NARROW, scrolls_sideways
from tests.support.results import HOSTILE
from tests.support.serving import serving_locally

expect.set_options(timeout=60_000)
COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"


@pytest.fixture
def site(page, tmp_path, starter37):
    with serving_locally(tmp_path / "cases") as started:
        page.goto(started.url)
        yield started


def report(page):
    return page.frame_locator("iframe")


def first_gene(page):
    return report(page).locator(".leaders .symbol").first


def chosen(page):
    return page.locator("#terms .name")


def add_term(page, text, box="Add a term"):
    count = chosen(page).count()
    page.get_by_label(box).fill(text)
    page.keyboard.press("Enter")
    expect(chosen(page)).to_have_count(count + 1)


def choose(page, name, data):
    page.locator("#picker").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    expect(page.locator("#files")).to_contain_text(name)


def fill_in_example(page):
    page.get_by_role("button", name="Fill in the example").click()
    expect(page.locator("#rank")).to_be_focused()


def trio_vcf(child):
    """The example's two DHODH alleles, one from each parent."""
    lines = gzip.decompress(EXAMPLE_VCF.read_bytes()).decode().splitlines()
    return "\n".join(
        [
            *(line for line in lines if line.startswith("##")),
            f"{COLUMNS}\tmum\t{child}\tdad",
            "16\t72050942\t.\tG\tA\t99\tPASS\t.\tGT\t0/1\t0/1\t0/0",
            "16\t72055110\t.\tG\tC\t99\tPASS\t.\tGT\t0/0\t0/1\t0/1\n",
        ]
    ).encode()


def test_the_whole_flow_on_the_miller_exome(page, tmp_path, starter37):
    with serving_locally(tmp_path) as site:
        page.goto(site.url)
        page.locator("#picker").set_input_files(EXAMPLE_VCF)
        expect(page.get_by_label("Proband").locator("option")).to_have_count(2)
        for text in (*EXAMPLE_TERMS, "seizure"):
            add_term(page, text)
        page.get_by_label("Seizure excluded").check()
        page.get_by_label("Case name").fill("Miller")
        page.get_by_role("button", name="Rank genes").click()
        expect(first_gene(page)).to_have_text("DHODH")
        expect(report(page).locator(".chips.excluded")).to_have_text("Seizure")

        page.get_by_label("Why is it missing?").fill("CFTR")
        page.keyboard.press("Enter")
        expect(page.locator("#answer")).to_contain_text("CFTR")
        with page.expect_download() as saving:
            page.get_by_role("link", name="genes.tsv").click()
        assert saving.value.suggested_filename == "Miller.genes.tsv"
        assert "DHODH" in saving.value.path().read_text().splitlines()[1]

        for _ in range(7):
            page.locator("#terms").get_by_role("button").first.click()
        add_term(page, "Rod-cone dystrophy")
        expect(page.locator("#stale")).to_be_visible()
        page.get_by_role("button", name="Rank again").click()
        expect(page.locator("#changes")).to_contain_text("Added Rod-cone dystrophy")
        expect(report(page).locator(".chips")).to_have_text(["Rod-cone dystrophy"])
        expect(first_gene(page)).not_to_have_text("DHODH")
        expect(page.locator("#stale")).to_be_hidden()
        page.go_back()
        expect(first_gene(page)).to_have_text("DHODH")

    with serving_locally(tmp_path) as site:
        page.goto(site.url)
        page.get_by_role("link", name="Earlier cases").click()
        expect(page.locator("#case-list")).to_contain_text("1 earlier ranking")
        page.get_by_role("link", name="Miller").click()
        expect(chosen(page)).to_have_text(["Rod-cone dystrophy"])
        page.get_by_role("link", name="Earlier cases").click()
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete Miller").click()
        expect(page.get_by_text("No cases found.")).to_be_visible()
        assert site.get("/jobs")["jobs"] == []


def test_autocomplete_works_by_keyboard_and_finds_synonyms(page, site):
    box = page.get_by_role("combobox", name="Add a term")
    box.press_sequentially("small jaw")
    active = page.get_by_role("listbox").get_by_role("option", selected=True)
    expect(active).to_contain_text("Micrognathia Small jaw")
    box.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", "term-list-1")
    box.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    box.press("ArrowDown")
    expect(active).to_contain_text("Micrognathia")
    box.press("Enter")
    expect(chosen(page)).to_have_text(["Micrognathia"])
    expect(box).to_be_focused()


def test_pasted_ids_are_all_added_or_named(page, site):
    paste = """box => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "HP:0001250; hp_0001251\\nHP:9999999");
        box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    page.get_by_label("Add a term").evaluate(paste)
    expect(page.locator("#problem")).to_contain_text("HP:9999999")
    expect(chosen(page)).to_have_text(["Seizure", "Ataxia"])


def test_a_term_typed_but_not_picked_stops_the_form(page, site):
    add_term(page, "seizure")
    page.get_by_label("Add a term").fill("ataxia")
    page.locator("#rank").click()
    expect(page.locator("#term:invalid")).to_be_focused()
    assert site.get("/jobs")["jobs"] == []


def test_a_disease_ranks_without_a_vcf_and_with_the_options_typed(page, site):
    add_term(page, "OMIM:263750", box="Or take a disease's terms")
    page.get_by_text("Filters and options").click()
    page.get_by_label("Gene panel").fill("scn1a;\nKCNQ2 ")
    choose(page, "panel.tsv", b"Gene Symbol\tLevel\nDHODH\tgreen\n")
    page.get_by_label("Kind of panel.tsv").select_option("Gene panel")
    page.get_by_label("Intervals").fill("chr16:70,000,000-75,000,000,2:1-200000000")
    page.locator("#rank").click()
    expect(first_gene(page)).to_have_text("DHODH")
    expect(page.get_by_label("Gene panel")).to_have_value("scn1a, KCNQ2, DHODH")
    expect(page.get_by_label("Intervals")).to_have_value("chr16:70000000-75000000, 2:1-200000000")


def test_a_dropped_trio_keeps_its_pedigree_and_hostile_names_stay_text(page, site):
    child = "<img/src=x/onerror=alert(1)>"
    packet = {"id": "p", "subject": {"id": child}, "phenotypicFeatures": [{"type": {"id": "HP:0000347"}}]}
    files = {
        f"{HOSTILE}.vcf": trio_vcf(child).decode(),
        "trio.ped": f"f\t{child}\tdad\tmum\t1\t2\nf\tdad\t0\t0\t1\t1\nf\tmum\t0\t0\t2\t1\n",
        "patient.json": json.dumps(packet),
    }
    drop = """files => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
        document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, files)
    page.get_by_label("Proband").select_option(child)
    page.locator("#rank").click()
    expect(report(page).locator("h1")).to_have_text(HOSTILE)
    add_term(page, "cleft palate")
    page.locator("#rank").click()
    expect(report(page).locator(".chips li")).to_have_count(2)
    expect(report(page).locator(".leaders")).to_contain_text("in trans")
    page.get_by_role("link", name="Earlier cases").click()
    expect(page.locator("#case-list a").first).to_have_text(HOSTILE)
    assert page.locator("main img").count() == 0


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_samples_are_offered_before_the_upload(page, site, pack):
    choose(page, "calls.dat", pack(trio_vcf("é 1")))
    expect(page.get_by_label("Proband").locator("option")).to_have_text(
        ["from the files", "mum", "é 1", "dad"]
    )


def test_bad_input_is_explained_and_the_form_is_kept(page, site):
    choose(page, "trio.vcf", trio_vcf("child"))
    add_term(page, "micrognathia")
    page.locator("#rank").click()
    expect(page.locator("#problem")).to_contain_text("child")
    page.get_by_label("Proband").select_option("child")
    page.locator("#rank").click()
    expect(first_gene(page)).to_have_text("DHODH")
    assert len(site.get("/jobs")["jobs"]) == 1


def test_progress_is_shown_and_a_job_can_be_cancelled(page, site, monkeypatch):
    def endless(space, case, earlier, advance):
        while True:
            advance(backend.Progress(stage="annotate", done=1, total=4))
            time.sleep(0.05)

    monkeypatch.setattr(backend, "run_job", endless)
    fill_in_example(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("progressbar", name="Filtering")).to_have_attribute("value", "0.25")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#problem")).to_have_text("Cancelled.")
    expect(chosen(page)).to_have_count(len(EXAMPLE_TERMS))


def test_it_works_on_a_narrow_screen(page, site):
    page.set_viewport_size(NARROW)
    fill_in_example(page)
    page.get_by_text("Filters and options").click()
    assert not scrolls_sideways(page)
    page.locator("#rank").click()
    expect(first_gene(page)).to_have_text("DHODH")
    expect(page.locator("iframe")).to_be_in_viewport()
    assert not scrolls_sideways(page)


def test_another_origins_page_cannot_make_a_job(page, site, tmp_path):
    form = f'<form method="post" action="{site.url}/jobs"><button>Go</button></form>'
    (tmp_path / "other.html").write_text(form)
    page.goto((tmp_path / "other.html").as_uri())
    with page.expect_response(f"{site.url}/jobs") as answer:
        page.get_by_role("button").click()
    assert answer.value.status == 403
