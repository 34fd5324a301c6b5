"""A query's words as grammar sees them: `boundary-layer` and `os.path.join` are one word each."""

import re
from dataclasses import dataclass

from semplex.indexer.text.analyser import STOP_MARK, Analyser, head_of, is_stressed, tokens, whole_of

PAUSE, FULL_STOP = ",", "."
APOSTROPHES = ("'", "’")
CLITICS = frozenset({"s", "m", "d", "ll", "re", "ve"})
_SHOUTED = re.compile(r"\b[A-Z]++(?: [A-Z]++\b){3,}")  # too many words in capitals to be acronyms
_JOINT = re.compile(r"[-._]*|[&:]")
_FULL_STOP = re.compile(r"[.?!;]\S*\s|\n")
_PAUSE = re.compile(r"[,:()\[\]/|–—-]")
_ABBREVIATION = re.compile(r"(?:.*\.)?[^\W\d]|st|mrs?|ms|dr|vs")


@dataclass(slots=True)
class Word:
    form: str  # folded, without a possessive ending
    start: int
    end: int
    terms: tuple[str, ...]
    is_stop: bool
    pause: str  # the punctuation before it: PAUSE, FULL_STOP (also before the first word) or none
    is_capitalised: bool = False  # where the writer had the choice
    is_possessive: bool = False


def split_words(text: str, analyser: Analyser) -> list[Word]:
    """Every token of the analyser is in one word, but for endings typed apart, as in `Freud 's`."""
    words: list[Word] = []
    has_case, done = not text.isupper(), 0
    shouted = [range(*run.span()) for run in _SHOUTED.finditer(text)]
    for token, start, end in tokens(text):
        gap, done = text[done:start], end
        form, whole = head_of(token), whole_of(token)
        term = analyser.terms(token)[0]
        is_acronym = has_case and is_stressed(token) and not any(start in run for run in shouted)
        is_stop = term[0] == STOP_MARK and not whole and not is_acronym
        last = words[-1] if words else None
        if last and (form == "n't" or _is_clitic(form, gap, text[end : end + 1])):
            last.is_possessive = form == "s" and not last.is_stop
        elif last and gap != " " and _JOINT.fullmatch(gap):
            last.form, last.end, last.is_stop = last.form + gap + form, end, False
            last.terms += (term,)
        else:
            pause = _pause(gap, last) if last else FULL_STOP
            is_capitalised = has_case and pause != FULL_STOP and text[start].isupper()
            words.append(Word(form, start, end, (term,), is_stop, pause, is_capitalised))
    for word in words:
        if not word.is_stop and word.form.endswith("'s") and text[word.end - 2] in APOSTROPHES:
            word.form, word.end, word.is_possessive = word.form[:-2], word.end - 2, True
    return words


def _is_clitic(form: str, gap: str, following: str) -> bool:
    return form in CLITICS and gap.endswith(APOSTROPHES) and following not in APOSTROPHES


def _pause(gap: str, last: Word) -> str:
    if gap == " " or (gap == ". " and _ABBREVIATION.fullmatch(last.form)):
        return ""
    return FULL_STOP if _FULL_STOP.search(gap) else PAUSE if _PAUSE.search(gap) else ""
