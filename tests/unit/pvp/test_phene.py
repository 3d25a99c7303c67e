import io
import tarfile

import pytest

from phenosieve.bundle.build.manifest import SourceSpec
from phenosieve.bundle.build.phenomenet.definitions import obo_definitions, owl_definitions
from phenosieve.bundle.build.phenomenet.expressions import Some, both, text_of
from phenosieve.bundle.build.phenomenet.patterns import pattern_definitions
from phenosieve.bundle.build.phenomenet.phene import rewrite
from phenosieve.bundle.build.sources import Source
from phenosieve.errors import InputError
from tests.support import pvp_world

PATTERN = """
classes: {increased amount: PATO:0000470, abnormal: PATO:0000460}
relations: {characteristic_of: RO:0000052,
  has_modifier: RO:0002573, has_part: BFO:0000051, part_of: BFO:0000050}
equivalentTo:
  text: "'has_part' some ('increased amount' and 'characteristic_of' some (%s and ('part_of' some %s))
    and (has_modifier some abnormal))"
  vars: [chemical, place]
"""


def source(path):
    return Source(SourceSpec(kind="any", path=str(path), release="1", licence="-"))


def archive(path, members):
    with tarfile.open(path, "w:gz") as tar:
        for name, text in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            tar.addfile(info, io.BytesIO(text.encode()))
    return source(path)


def phene(entity, quality="PATO:1"):
    return Some("has_part", both(entity, Some("has_quality", quality)))


def test_the_bearer_becomes_the_entity():
    assert rewrite(both("PATO:1", Some("inheres_in", "E:1"))).expression == phene("E:1")
    assert rewrite(both("PATO:1", Some("inheres_in_part_of", "E:1"))).expression == phene(
        Some("part_of", "E:1")
    )


@pytest.mark.parametrize(
    "relation",
    [
        "towards",
        "has_quality",
        "exists_during",
        "part_of",
        "has_central_participant",
        "results_from",
        "occurs_in",
    ],
)
def test_other_relations_narrow_the_entity(relation):
    definition = both("PATO:1", Some("inheres_in", "E:1"), Some(relation, "X:1"))
    assert rewrite(definition).expression == phene(both("E:1", Some(relation, "X:1")))


def test_a_modifier_narrows_the_quality_unless_it_only_says_abnormal():
    plain, chronic = both("PATO:1", Some("inheres_in", "E:1")), Some("modifier", "PATO:0001863")
    assert rewrite(both(plain, chronic)).expression == phene("E:1", both("PATO:1", chronic))
    assert rewrite(both(plain, Some("modifier", "PATO:0000460"))) == rewrite(plain)


def test_several_parts_are_an_intersection():
    stanzas = {
        "HP:1": {"intersection_of": ["PATO:0000001", "has_part _:long", "has_part HP:2"]},
        "_:long": {"intersection_of": ["PATO:1", "inheres_in E:1"]},
    }
    assert rewrite(obo_definitions(stanzas)["HP:1"]).expression == both(phene("E:1"), "HP:2")


def test_an_owl_release_gives_its_el_definitions(tmp_path):
    (tmp_path / "hp.owl").write_text(pvp_world.hp_owl())
    found = dict(owl_definitions(source(tmp_path / "hp.owl")))
    assert set(found) == {pvp_world.BIG_HEART, pvp_world.VALVE, pvp_world.BIG_KIDNEY}
    assert rewrite(found[pvp_world.BIG_HEART]).expression == phene(pvp_world.HEART, pvp_world.LARGE)


@pytest.mark.parametrize("text", ["<html><body>Not found</body></html>", "format-version: 1.2", ""])
def test_a_file_that_is_not_owl_is_refused(tmp_path, text):
    (tmp_path / "hp.owl").write_text(text)
    with pytest.raises(InputError, match=r"hp\.owl"):
        list(owl_definitions(source(tmp_path / "hp.owl")))


def test_a_pattern_is_filled_from_its_matches(tmp_path):
    patterns = archive(tmp_path / "patterns.tgz", {"dosdp/level.yaml": PATTERN})
    rows = "defined_class\tplace\tchemical\nhttp://purl.obolibrary.org/obo/HP_1\tUBERON:1\tCHEBI:1\nHP:2\t\tCHEBI:1"
    matches = archive(tmp_path / "matches.tgz", {"hp/level.tsv": rows, "hp/unknown.tsv": rows})
    ((term, definition),) = pattern_definitions(patterns, matches)
    assert term == "HP:1"
    assert text_of(rewrite(definition).expression) == (
        "has_part some (CHEBI:1 and has_quality some (PATO:0000470) and part_of some (UBERON:1))"
    )
