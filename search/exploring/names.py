"""Tells whole names from pieces of names and from citations, by what is written around them."""

import re
from collections import Counter
from collections.abc import Sequence

from semplex.indexer.text.analyser import Analyser, fold
from semplex.search.exploring.quotations import Quotation, is_measure, is_noun, usual_name

FEWEST_AGREEING = 3  # quotations with the same word beside the name
FEWEST_IN_A_NAME = 2  # the same, if both have capitals
SHORTEST_ROOT = 4  # letters
MOST_WORDS_ADDED = 2  # on each side
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\b[^\W\d]+[ -]$"), re.compile(r"[ -][^\W\d]+\b")
_NAME_BEFORE = re.compile(r"(?:[\w,*] [A-ZÀ-Þ][\w-]+ (?:d[aeiou]r? )?|\b(?:[A-Z]|St|Mt)\. |\w-)$")
_NAME_AFTER = re.compile(r" [A-ZÀ-Þ]|-\w")
_NAME_GOES_ON = re.compile(r"(?:['’]s)? [A-ZÀ-Þ]")
_OPEN_BRACKET, _CLOSE_BRACKET = re.compile(r"\((?:[A-Z]\w+ )?$"), re.compile(r"[),;]")
_REFERENCE_AFTER = re.compile(
    r" et al\b|(?: (?:and|&) [A-Z]\w+)?(?:,? \(?\d{4}[a-z]?[),;:]| \d{3})|, [A-Z]\."
)


def whole_name(quotations: Sequence[Quotation], analyser: Analyser, owner: str = "") -> str:
    """The completed name, or nothing if it is no noun, or a unit, a fragment, a citation or debris.

    `owner` is the concept beside which it would be listed.
    """
    whole = complete_name(quotations, analyser)
    name = usual_name(whole)
    if is_fragment(whole, owner) or is_table_debris(name) or is_measure(quotations) or is_citation(whole):
        return ""
    return name if not is_longer_form(name, owner) and is_noun(quotations, analyser) else ""


def complete_name(quotations: Sequence[Quotation], analyser: Analyser) -> list[Quotation]:
    """The quotations, widened by words that usually stand beside the name: "Canary Wharf" for "Wharf"."""
    whole = list(dict.fromkeys(quotations))
    for _ in range(MOST_WORDS_ADDED):
        if word := _usual_word([_WORD_BEFORE.search(one.before) for one in whole], whole[0].name, analyser):
            whole = [
                Quotation(before.removesuffix(word), word + name, after)
                for before, name, after in whole
                if before.endswith(word)
            ]
        word = _usual_word([_WORD_AFTER.match(one.after) for one in whole], whole[0].name, analyser)
        if word and word[1].isupper() == whole[0].name[:1].isupper():
            whole = [
                Quotation(before, name + word, after.removeprefix(word))
                for before, name, after in whole
                if after.startswith(word)
            ]
    return whole


def is_fragment(quotations: Sequence[Quotation], owner: str) -> bool:
    """Whether a name is mostly a piece of a longer one ("Ross"), or of its owner's ("Bonaparte")."""
    pieces = sum(
        len(name) < 2
        or bool(_NAME_BEFORE.search(before))
        or bool(name.rpartition(" ")[2][:1].isupper() and _NAME_AFTER.match(after))
        or bool(name[0].isupper() and owner and before.endswith(owner + " "))
        for before, name, after in quotations
    )
    return 2 * pieces > len(quotations)


def is_in_longer_name(quotation: Quotation) -> bool:
    """Whether a mention has a capital, and so has a word beside it: "Lone Wolf", "Gravity's Rainbow"."""
    before, name, after = quotation
    return name[:1].isupper() and bool(_NAME_BEFORE.search(before) or _NAME_GOES_ON.match(after))


def is_table_debris(name: str) -> bool:
    """Whether a name starts over, as where a flag's caption precedes it: "Burkina Faso Burkina Faso"."""
    first, *others = re.split(r"\W+", name)
    return first[:1].isupper() and first in others[1:]


def is_citation(quotations: Sequence[Quotation]) -> bool:
    """Whether a name often points to a source: "(Burnham)", "Jahn et al.", "Hopf (2000)", "RV 571"."""
    citations = sum(
        bool(_REFERENCE_AFTER.match(after) or (_OPEN_BRACKET.search(before) and _CLOSE_BRACKET.match(after)))
        for before, name, after in quotations
        if name[:1].isupper()
    )
    return 2 * citations >= len(quotations)


def is_longer_form(name: str, owner: str) -> bool:
    """Whether a name is a proper name with titles or given names before it: "Sir Winston Churchill"."""
    return name[:1].isupper() and owner[:1].isupper() and name.endswith(" " + owner)


def are_akin(one: str, other: str) -> bool:
    """Whether two terms differ only in endings that the stemmer missed: "Egypt" and "Egyptian"."""
    shortest = min(len(one), len(other))
    shared = max(shortest - 1 - (shortest > SHORTEST_ROOT + 2), SHORTEST_ROOT)
    return one[:shared] == other[:shared]


def _usual_word(matches: list[re.Match[str] | None], name: str, analyser: Analyser) -> str:
    """The word that all the matches agree on, or the commonest if it has a capital; or else nothing."""
    [(word, count)] = Counter(match[0] if match else "" for match in matches).most_common(1)
    if word.islower():
        fewest = max(FEWEST_AGREEING, len(matches))
    else:
        fewest = FEWEST_AGREEING if name.islower() else FEWEST_IN_A_NAME
    return word if count >= fewest and fold(word.strip(" -")) not in analyser.stop_words else ""
