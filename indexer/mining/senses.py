"""Gives each further sense of a stem a keyword of its own."""

from dataclasses import replace

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import Strings, encode
from semplex.knowledge.sample import OTHER_WORD, Sample
from semplex.knowledge.senses import SENSE_MARK, Senses, form_of
from semplex.knowledge.splitting import Splits, find_splits


def split_keywords(
    stems: Strings, idf: Array, sample: Sample, spelling: Coded
) -> tuple[Senses, Strings, Array, Sample]:
    """The senses; the keywords, with the new ones last; their idf; and the sample in those keywords."""
    table, forms = Strings.of_rows(encode(list(map(form_of, spelling.table.tolist()))))
    words, spellings = spelling.codes.values, table.tolist()
    splits = find_splits(sample, forms[words], spellings, len(stems))
    terms, usual = stems.take(splits.keywords), splits.forms
    rows = ([spellings[form] for form in usual[row].tolist()] for row in range(len(usual)))
    senses = Senses(Strings.of(terms), Coded.of(rows), splits.heads)
    new = np.flatnonzero((splits.heads == usual.places) & (splits.heads > 0))
    pairs = zip(usual.rows[new].tolist(), usual.values[new].tolist(), strict=True)
    keys = encode([terms[row] + SENSE_MARK + spellings[form] for row, form in pairs])
    keywords = Strings.of_rows(Ragged.join([stems.text, keys]))[0]
    by_word = np.full(len(spelling.table), OTHER_WORD, np.int32)
    is_keyword = sample.keywords.values >= 0
    by_word[words[is_keyword]] = sample.keywords.values[is_keyword]
    split = np.flatnonzero(np.isin(by_word, splits.keywords))
    by_word[split] = keywords.find(senses.keys(spelling.table.take(split), stems.take(by_word[split])))
    values = np.where(is_keyword, by_word[words], sample.keywords.values)
    sample = replace(sample, keywords=Ragged(values, sample.keywords.starts))
    return senses, keywords, _idf_of_senses(idf, splits, new), sample


def _idf_of_senses(idf: Array, splits: Splits, new: Array) -> Array:
    """A stem's documents are shared out as its contexts are. `new` has the places of the further senses."""
    rows, firsts = splits.forms.rows, splits.forms.starts[:-1]
    own = np.bincount(firsts[rows] + splits.heads, splits.contexts, len(rows))
    split = idf[splits.keywords][rows] + np.log2(
        np.bincount(rows, splits.contexts)[rows] / np.maximum(own, 1)
    )
    idf = np.append(idf, split[new]).astype(np.float32)
    idf[splits.keywords] = split[firsts]
    return idf
