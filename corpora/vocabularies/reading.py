"""Reads a vocabulary file by its suffix."""

from collections.abc import Collection
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable
from semplex.corpora.vocabularies.rdf import RDF_FORMATS, read_rdf
from semplex.corpora.vocabularies.synonyms import read_synonyms
from semplex.corpora.vocabularies.vocabulary import Vocabulary
from semplex.corpora.vocabularies.wordnet import REQUIRED, TAG_COUNTS

SYNONYM_SUFFIXES = (".txt", ".csv", ".tsv", ".syn", "")


def read_vocabulary(path: Path, languages: Collection[str]) -> Vocabulary:
    """Labels are kept if they have no language tag, or one of the ISO 639-1 codes in `languages`."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in RDF_FORMATS:
        return read_rdf(path, RDF_FORMATS[suffix], languages)
    if suffix in SYNONYM_SUFFIXES:
        return read_synonyms(path)
    if path.name in (*REQUIRED, TAG_COUNTS):
        raise SemplexError(f"{printable(path)} is one file of WordNet. Name its folder.")
    raise SemplexError(
        f"{printable(path)} is in no format of vocabulary. "
        f"Give RDF ({', '.join(RDF_FORMATS)}), a .txt file with a group of synonyms on each line, "
        "or WordNet's folder."
    )
