"""Finds the words that ask, as opposed to those that name what is asked for.

No word is a request by itself: `papers on` is one and `paper chromatography` is not. So each rule names
a context, and nearly all apply only to a sentence's opening, before its first word of substance.
"""

from collections.abc import Sequence

from semplex.search.parsing.words import FULL_STOP, Word


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ASKERS = _set("i i'd i'm we we'd we're you please kindly")
WISHES = _set("like want need wish looking interested wonder wondering curious know learn read see seeking")
COMMANDS = _set("find show list give tell send get provide supply retrieve")
OBJECTS = _set("me us all any some the a an out about what which who why how when where whether")
EXPLAINING = _set("explain describe discuss")
ASKING_PAIRS = frozenset(
    {("interested", "in"), ("looking", "for"), ("known", "about"), ("particular", "interest")}
)
WRITINGS = _set(
    """paper papers article articles abstracts publications literature references documents reports reviews
    information info data details facts studies research material discussion discussions descriptions"""
)
WRITINGS_OF = _set("abstracts details discussion discussions descriptions")
ABOUT = _set("on about regarding concerning describing discussing dealing pertaining relating related")
DETERMINERS = _set("what which any all some")
AFTER_WRITINGS = _set("is are has have exist exists which that written available by")
REPORTING = ABOUT | _set("exist exists deal deals describe discuss written published available concerned")
INVESTIGATORS = _set("anyone anybody someone been")
INVESTIGATING = _set("investigated studied examined considered tried know knows")
ASIDES = _set("e.g i.e especially particularly specifically preferably possibly kindly")


def find_requests(words: Sequence[Word]) -> set[int]:
    """The places of the request words. Stop words need no rule, and are not among them."""
    forms = [word.form for word in words]
    requests: set[int] = set()
    opening: set[str] | None = None  # the words of the sentence so far, while all of them are requests
    for at, word in enumerate(words):
        if word.pause == FULL_STOP:
            opening = set()
        before = "" if word.pause else forms[at - 1]
        ahead = [*forms[at + 1 : at + 3], "", ""]
        if word.form in ASIDES or (word.form in INVESTIGATING and before in INVESTIGATORS):
            requests.add(at)
        elif opening is not None and not word.is_stop:
            is_before_name = any(one.is_capitalised or one.is_possessive for one in words[at + 1 : at + 2])
            if (word.form in EXPLAINING and is_before_name) or _asks(
                word.form, before, ahead[0], ahead[1], opening
            ):
                requests.add(at)
            else:
                opening = None
        if opening is not None:
            opening.add(word.form)
    return requests


def _asks(form: str, before: str, after: str, after_next: str, opening: set[str]) -> bool:
    if "how" in opening or "why" in opening:  # in `how do I list all files`, listing is the subject
        return False
    if (form, after) in ASKING_PAIRS or (before, form) in ASKING_PAIRS:
        return True
    if form in REPORTING and not opening.isdisjoint(WRITINGS):
        return True
    if form in WRITINGS:
        return _names_writings(form, after) or (after in AFTER_WRITINGS and before in DETERMINERS | WISHES)
    if form in WISHES:
        return not opening.isdisjoint(ASKERS)
    if form in COMMANDS:
        is_about_writings = after in WRITINGS and (after_next == "of" or _names_writings(after, after_next))
        return after in OBJECTS or before in ASKERS or is_about_writings
    return form in EXPLAINING and (after in OBJECTS or before in ASKERS)


def _names_writings(form: str, after: str) -> bool:
    is_of = after == "of" and form in WRITINGS_OF
    return is_of or after in ABOUT or after == "written"
