"""The shipped models, measured by the benchmark, and the data that they learn from."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(data, *arguments):
    environment = os.environ | {"SEMPLEX_DATA": str(data.resolve())}
    return subprocess.check_output([sys.executable, *arguments], cwd=ROOT, env=environment, text=True)


@pytest.fixture(scope="module")
def report(data):
    return json.loads(run(data, "-m", "benchmarks.parsing"))


@pytest.mark.parametrize("treebank", ["atis", "ewt"])
def test_subnets_are_consistent_with_the_treebank(report, treebank):
    assert report["consistency"][treebank]["subnet"] >= 0.90


def test_rewordings_agree_and_different_needs_do_not(report):
    result = report["canonical forms"]["rewordings.txt"]
    assert result["agree"] >= 0.80
    assert result["confused"] == 0


def test_no_dev_sentence_is_trained_on(data):
    pytest.importorskip("sklearn_crfsuite")
    code = """
from training.parser_models import examples
from training.treebank import TREEBANKS, read_treebank
dev = {" ".join(one.forms).lower() for name in TREEBANKS for one in read_treebank(name, "dev")}
print(sum(" ".join(one.sentence.forms).lower() in dev for name in TREEBANKS for one in examples(name)))
"""
    assert int(run(data, "-c", code)) == 0
