"""How the documents write a concept."""

import re
from collections import Counter
from itertools import islice

import numpy as np

from semplex.indexer.segments.content import Content
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import tokens
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.indexer.topics.uses import Uses

PLURAL_SHARE = 0.22  # of the mentions. A person would call the topic "Birds"
FORMS_COUNTED, SPELLINGS_COUNTED = 200, 7
_PARTICIPLE = re.compile(r"\w[^e\W]ed$|\b(?:known|made|built|found|born|written|shown|given|held)$")


def spell(snapshot: Snapshot, uses: Uses) -> str:
    """The usual form and letter case, among the mentions that are most like a noun inside a sentence.

    Empty for an English participle, which can stand where a noun does: "is a device used in".
    Also for a German word without a capital.
    """
    fitness = uses.opens + 2 * uses.closes
    uses = uses.take(
        np.argsort(-fitness, kind="stable")[: min(np.count_nonzero(uses.closes) or 1, FORMS_COUNTED)]
    )
    forms: dict[str, list[tuple[Content, int]]] = {}
    size = uses.sizes.item(0)
    for document, position in zip(uses.documents.tolist(), uses.positions.tolist(), strict=True):
        content = snapshot.locate(document)[0].content
        form = " ".join(map(content.stream.spell, range(position, position + size)))
        forms.setdefault(form, []).append((content, position))
    usual = max(forms, key=lambda form: len(forms[form]))
    if snapshot.analyser.language == DEFAULT_LANGUAGE:
        if _PARTICIPLE.search(usual):
            return ""
        plurals, least = (usual + "s", usual + "es", usual[:-1] + "ies"), PLURAL_SHARE * len(uses.sizes)
        usual = next((form for form in plurals if len(forms.get(form, ())) >= least), usual)
    spellings = Counter(_written(*mention, size) for mention in forms[usual][:SPELLINGS_COUNTED])
    name = max(spellings, key=lambda name: spellings[name] * (1 + name.islower()))
    return "" if snapshot.analyser.language == "german" and name.rpartition(" ")[2].islower() else name


def _written(content: Content, position: int, size: int) -> str:
    part = int(content.stream.parts_at(position))
    text, offset = content.text[part].tobytes().decode(), position - int(content.stream.starts[part])
    found = list(islice(tokens(text), offset, offset + size))
    return " ".join(text[found[0][1] : found[-1][2]].split()) if found else ""
