def test_a_concept_is_printed_in_sections(semplex, report, sample_index):
    text = semplex("concept", "boundary", "layer", "--index", sample_index).stdout
    facts = report("concept", "Boundary Layers", "--index", sample_index)
    assert text.startswith(f"boundary layer ({facts['stratum']})")
    assert all(f"  {attribute['concept']}\n" in text for attribute in facts["attributes"])
    assert "Documents\n  Boundary layer  (flight/boundary-layer.md)\n" in text


def test_no_name_lists_the_leading_concepts(semplex, sample_index):
    assert len(semplex("concept", "-k", 4, "--index", sample_index).stdout.splitlines()) == 4


def test_a_path_needs_both_ends(semplex, sample_index):
    assert semplex("concept", "wing", "--to", "stall", "--index", sample_index).stdout.startswith(
        "wing\n  -> "
    )
    assert "--to needs" in semplex("concept", "--to", "stall", status=2).stderr


def test_an_unknown_name_fails_with_suggestions(semplex, sample_index):
    assert (
        "Did you mean: glider" in semplex("concept", "glider xyzzy", "--index", sample_index, status=1).stderr
    )
