"""Settles the language of an index before a commit, and whether its text goes beyond English."""

import numpy as np
from msgspec.structs import replace

from semplex.indexer.job import Job
from semplex.indexer.mining.stage import without_knowledge
from semplex.indexer.mining.vocabularies import with_vocabularies
from semplex.indexer.segments.excerpts import draw_excerpts, total_weight
from semplex.indexer.segments.postings import Postings
from semplex.indexer.segments.revision import Rows
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import Manifest, Settings
from semplex.indexer.text.analyser import Analyser
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.indexer.text.recognition import LEAST_SHARE, Tally, tally_languages
from semplex.indexer.topics.stage import without_topics

# Of the sample, in other languages than English. It catches a true tenth; English collections reach 0.04.
MULTILINGUAL_SHARE = 0.08
CHANGED_SHARE = 0.1  # of the text, before it is sampled again
LEAD = 2  # times the text of the index's language, that another needs to replace it
ESTABLISHED = 20  # documents in the sample. A language that has them is only replaced on request


def settle_language(job: Job, analysed_in: str) -> None:
    """Bring the draft's settings up to date with its text, and its terms with the settings."""
    if _is_due(job):
        documents = _live_rows(Snapshot(job.writer.folder, job.draft, job.snapshot))
        job.draft = replace(
            job.draft,
            settings=_suited(job, tally_languages(draw_excerpts(documents))),
            sample_after=int(CHANGED_SHARE * total_weight(documents)),
        )
    if job.draft.settings.language != analysed_in:
        job.draft = _analysed_again(job)
    if job.draft.settings.language != analysed_in or job.vocabularies:
        job.draft = with_vocabularies(job, job.vocabularies, [])
    job.recognises_afresh, job.vocabularies = False, []


def _is_due(job: Job) -> bool:
    """Counts the revision's changes against the draft's allowance."""
    settings, allowance = job.draft.settings, job.draft.sample_after
    if not settings.recognised and settings.language != DEFAULT_LANGUAGE:
        return False
    if job.recognises_afresh or allowance is None:
        return job.recognises_afresh
    gone = [
        (segment, np.flatnonzero(job.difference.gone[base : base + len(segment)]))
        for segment, base in job.snapshot
    ]
    changed = round(total_weight(gone + job.difference.written))
    job.draft = replace(job.draft, sample_after=allowance - changed)
    return changed > allowance


def _live_rows(snapshot: Snapshot) -> Rows:
    return [(segment, np.flatnonzero(segment.live)) for segment in snapshot.segments]


def _suited(job: Job, tally: Tally) -> Settings:
    """A change may cost a new model and all its vectors, so a collection on the line stays as it is."""
    settings, is_afresh = job.draft.settings, job.recognises_afresh
    language, leader = settings.language, tally.leader
    if settings.recognised and is_afresh:
        language = leader
    elif settings.recognised and tally.sizes[leader] > LEAD * tally.sizes[language]:
        if tally.documents[language] < ESTABLISHED:
            language = leader
        else:
            job.notes.append(
                f"There is now more {leader.title()} than {language.title()} text, and the index stays "
                f"{language.title()}. `semplex index --language auto` changes that."
            )
    least = LEAST_SHARE if settings.multilingual and not is_afresh else MULTILINGUAL_SHARE
    return replace(settings, language=language, multilingual=tally.foreign_share >= least)


def _analysed_again(job: Job) -> Manifest:
    """Stored words are the same in every language. Only their terms, and what rests on those, are not."""
    job.progress("Analysing", 0, None)
    draft = replace(without_topics(without_knowledge(job.draft)), thesaurus=None)
    analyser, title_weight = Analyser(draft.settings.language), draft.settings.title_weight
    segments = tuple(
        replace(one.files, postings=job.writer.write(Postings.invert(one.content, analyser, title_weight)))
        for one in Snapshot(job.writer.folder, draft, job.snapshot).segments
    )
    return replace(draft, segments=segments)
