"""Parts of speech, in the tag set of Universal Dependencies."""

from collections.abc import Sequence

from semplex.search.parsing.crf import Crf, Features
from semplex.search.parsing.words import FULL_STOP, Word

KEYWORD_TAGS = frozenset({"NOUN", "PROPN", "ADJ", "NUM"})
DO = frozenset({"do", "does", "did"})
TAGGER = Crf("tags")


def tag(words: Sequence[Word]) -> list[str]:
    """A question like "how do wings stall" must have a verb, even if all its words could be nouns."""
    tags = TAGGER.label(tag_features(words))
    asks_with_do = len(words) > 3 and words[0].form in ("how", "why", "when", "where") and words[1].form in DO
    if asks_with_do and "VERB" not in tags[2:] and tags[-2] in ("NOUN", "PROPN") and tags[-1] == "NOUN":
        tags[-1] = "VERB"
    return tags


def tag_features(words: Sequence[Word]) -> Features:
    features = []
    for at, word in enumerate(words):
        form = word.form
        following = words[at + 1] if at + 1 < len(words) else None
        before = word.pause or words[at - 1].form
        after = (following.pause or following.form) if following else FULL_STOP
        own = ["bias", "w=" + form, "<" + before, ">" + after]
        if word.is_stop:
            own += ["stop", f"w>={form} {after}"]
        else:
            own += ["1=" + form[-1:], "2=" + form[-2:], "3=" + form[-3:], "4=" + form[-4:], "^" + form[:3]]
            own.append("stem=" + word.terms[-1])
        if not form.isalpha():
            own.append("digit" if form[:1].isdigit() else "joined")
        if word.is_capitalised:
            own.append("capital")
        if word.is_possessive:
            own.append("possessive")
        features.append(own)
    return features
