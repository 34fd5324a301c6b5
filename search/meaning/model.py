"""The sentence model of an index, and whether it knows the words of a query."""

from weakref import WeakKeyDictionary

from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import Analyser, head_of, words
from semplex.indexer.vectors.choice import wanted_model
from semplex.indexer.vectors.model import SentenceModel, load_model, locate_model, origin_of

# A real word is few pieces of a model's vocabulary. 90% of rare English words pass, and 0.4% of random ones.
LETTERS_PER_PIECE = 3
STRICT_LETTERS_PER_PIECE = 7  # after the first. A vocabulary of many languages spells nonsense well too
MOST_ACRONYMS = 2  # more words, all in capitals, are ordinary ones

_ENGLISH = Analyser("english")
_models: WeakKeyDictionary[Snapshot, SentenceModel] = WeakKeyDictionary()


def model_of(snapshot: Snapshot) -> SentenceModel | None:
    """None before the vector stage has begun, and while the model that it used cannot be found."""
    if snapshot not in _models:
        model = snapshot.manifest.model
        is_in_use = model and (snapshot.has_vectors or origin_of(model) == wanted_model(snapshot.manifest))
        if not (model and is_in_use and snapshot.segments and (folder := locate_model(model))):
            return None
        _models[snapshot] = load_model(folder)
    return _models[snapshot]


def is_intelligible(text: str, model: SentenceModel) -> bool:
    """Whether the model knows most of the text, stop words aside.

    It would give nonsense a vector too, and some passage is always nearest.
    """
    typed = _content_words(text)
    known = [word for word in typed if _is_known(word, model, len(typed) > 1)]
    return 2 * sum(map(len, known)) > sum(map(len, typed))


def text_to_embed(text: str, snapshot: Snapshot, model: SentenceModel) -> str:
    """Where the vector is all there is to go by, a word that the model does not know must not blur it."""
    typed, text = _content_words(text), " ".join(text.split())
    if text.isupper() and len(words(text)) > MOST_ACRONYMS:
        text = text.lower()  # a model that tells capitals apart has seen little shouting
    for word in typed:
        terms = snapshot.analyser.terms(word)
        if any(one.document_frequencies[one.postings.terms.find(terms)].any() for one in snapshot.segments):
            return text
    known = [word for word in typed if _is_known(word, model, False)]
    return " ".join(known) if 0 < len(known) < len(typed) and not model.is_multilingual else text


def _content_words(text: str) -> list[str]:
    typed = (head_of(word) for word in words(text))
    return [word for word in typed if word not in _ENGLISH.stop_words]


def _is_known(word: str, model: SentenceModel, has_company: bool) -> bool:
    """A lone word of plain Latin letters gets the stricter test, as that is what nonsense looks like."""
    if any(map(str.isdigit, word)):
        return False
    most = max(len(word) // LETTERS_PER_PIECE, 1 + len(word) // STRICT_LETTERS_PER_PIECE)
    if model.is_multilingual and not word.isascii():
        most = max(most, 2)
    elif model.is_multilingual and not has_company:
        most = 1 + len(word) // STRICT_LETTERS_PER_PIECE
    return model.count_pieces(word) <= most
