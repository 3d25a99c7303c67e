import pytest

from phenosieve.results.tsv import as_text
from phenosieve.vcf.file import VcfFile


def statuses(rows, out):
    return {row["id"]: row["status"] for row in rows(out / "summary.tsv")}


def test_a_batch_goes_on_past_bad_cases_and_resumes(run, rows, terms, vcf, tmp_path, starter38):
    sheet, out = tmp_path / "cases.tsv", tmp_path / "out"
    lines = ["id\tvcf\thpo", f"lost\tother.vcf\t{terms}", f"good\tchild.vcf\t{terms}", "alone\t\tHP:0001083"]
    sheet.write_text("\n".join([*lines, "typo\t\tHP:9999999"]))
    outcome = run("batch", sheet, "--out", out)
    assert outcome.exit_code == 1 and "lost: No such file" in outcome.stderr
    assert statuses(rows, out) == {"lost": "failed", "good": "ranked", "alone": "ranked", "typo": "failed"}
    assert {path.name for path in out.iterdir()} == {"good", "alone", "summary.tsv"}
    assert rows(out / "good" / "genes.tsv")[0]["gene"] == "DHODH"

    (tmp_path / "other.vcf").write_text(vcf.read_text())
    sheet.write_text("\n".join(lines).replace("HP:0001083", "HP:0001250"))
    assert run("batch", sheet, "--out", out).exit_code == 0
    assert statuses(rows, out) == {"lost": "ranked", "good": "unchanged", "alone": "ranked"}

    vcf.write_text(vcf.read_text().replace("\t72050942\t", "\t72050943\t"))
    run("batch", sheet, "--out", out)
    assert statuses(rows, out) == {"lost": "unchanged", "good": "ranked", "alone": "unchanged"}
    run("batch", sheet, "--out", out, "--blind-clinvar")
    assert set(statuses(rows, out).values()) == {"ranked"}


def test_a_joint_vcf_is_read_once_for_all_its_families(run, rows, terms, vcf, tmp_path, monkeypatch):
    def with_second_sample(line):
        if line.startswith("#"):
            return line + ("\tother" if line.startswith("#CHROM") else "")
        return line + "\t" + ("0/0" if line.startswith("16\t") else line.rpartition("\t")[2])

    vcf.write_text("".join(with_second_sample(line) + "\n" for line in vcf.read_text().splitlines()))
    sheet = tmp_path / "cases.tsv"
    cases = (f"{name}\tchild.vcf\t{terms}\t{name}\n" for name in ("manuel", "other", "absent"))
    sheet.write_text("id\tvcf\thpo\tproband\n" + "".join(cases))
    reads, blocks = [], VcfFile.blocks
    monkeypatch.setattr("phenosieve.pipeline.split.signs_of_assembly", quietly(reads))
    monkeypatch.setattr(VcfFile, "blocks", lambda *given: reads.append(given[2:]) or blocks(*given))
    assert run("batch", sheet, "--out", tmp_path / "out", "--threads", 1).exit_code == 1
    assert len(reads) == 1
    assert statuses(rows, tmp_path / "out") == {"manuel": "ranked", "other": "ranked", "absent": "failed"}
    for name in ("manuel", "other"):
        run("rank", vcf, "--hpo", terms, "--proband", name, "--out", tmp_path / name)
        assert rows(tmp_path / name / "variants.tsv") == rows(tmp_path / "out" / name / "variants.tsv")
    assert "DHODH" not in {gene["gene"] for gene in rows(tmp_path / "out" / "other" / "genes.tsv")}


def quietly(reads):
    """The look at a file's first records, for its assembly, does not count as reading it."""
    from phenosieve.vcf.assembly import signs_of_assembly

    def look(*given):
        signs = signs_of_assembly(*given)
        reads.clear()
        return signs

    return look


def test_an_id_stays_text_in_the_summary(run, rows, tmp_path, starter38):
    (tmp_path / "cases.tsv").write_text("id\thpo\n=1+1\tHP:0001250\n")
    run("batch", tmp_path / "cases.tsv", "--out", tmp_path / "out")
    assert rows(tmp_path / "out" / "summary.tsv")[0]["id"] == "'=1+1"
    assert (tmp_path / "out" / "=1+1" / "result.json").is_file()


@pytest.mark.parametrize(
    ("text", "cell"),
    [("@SUM(A1)", "'@SUM(A1)"), (" -2", "' -2"), ('"a', "'\"a"), ("a\tb\r\nc", "a b  c"), ("<DEL>", "<DEL>")],
)
def test_a_cell_is_never_a_formula_or_two_cells(text, cell):
    assert as_text(text) == cell
