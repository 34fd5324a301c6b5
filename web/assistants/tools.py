"""The tools. Their docstrings and parameter descriptions are what an assistant reads."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.operators.facets import count_facets
from semplex.web.assistants.answers import (
    VALUES_SHOWN,
    Answer,
    cut,
    describe_filters,
    describe_results,
    describe_text,
    filled,
)
from semplex.web.pages.depth import choose_depth
from semplex.web.parameters import LARGEST_OFFSET, Question

Id = Annotated[str, Field(description="A document's id, exactly as search gave it.")]
Count = Annotated[int, Field(ge=1, le=20, description="How many to list.")]


class Tools:
    """The index is opened at the first call, so that a missing one is reported to whoever asked."""

    def __init__(self, index: Path) -> None:
        self._index = index

    @cached_property
    def _following(self) -> Engine:
        return Engine.open(self._index)

    def search(
        self,
        query: Annotated[
            str,
            Field(
                description="A question in plain words works best; keywords work too. It may also hold "
                '"an exact phrase", +required, -excluded, prefix*, OR, and filters: title:wing, type:pdf, '
                'folder:notes, author:"Ada King", date:2010..2015, date:>2020-06, cites:ID, cited-by:ID, or '
                "FIELD:VALUE for any field. Filters alone list the documents that pass them."
            ),
        ],
        k: Count = 5,
        passages: Annotated[
            int, Field(ge=1, le=5, description="The most to return of each hit. Ask for 3 in long documents.")
        ] = 1,
        offset: Annotated[
            int, Field(ge=0, le=LARGEST_OFFSET, description="For more hits: the last answer's next_offset.")
        ] = 0,
        sort: Annotated[
            str,
            Field(description="relevance, newest, oldest, trending, erank, FIELD, or -FIELD to descend."),
        ] = "relevance",
        facets: Annotated[
            bool, Field(description="Also list the filters that would narrow the matches, with counts.")
        ] = False,
        mode: Annotated[
            Literal["auto", "keyword", "full", "deep"],
            Field(
                description="auto has a model read the passages for a question. keyword takes words as typed."
            ),
        ] = "auto",
    ) -> Answer:
        """Search the user's own documents, and get the passages that answer best.

        Cite a hit by its id and the passage's heading, page or line. `matches` counts the documents that
        match the whole query; a hit marked `weak` matches only part, and `missing` has the words that it
        lacks. If `answered` is false, nothing found seems to answer: rephrase, or say so. For the text
        around a passage, use `read`.
        """
        engine, question = self._following.pinned(), Question(query, "" if mode == "auto" else mode, sort)
        if question.is_blank:
            raise SemplexError("The query is empty. Give a question, keywords or a filter.")
        if mode == "auto":
            question = choose_depth(question, engine.snapshot).question
        return describe_results(question.ask(engine, k, offset, passages), offset, facets)

    def read(
        self,
        id: Id,
        passage: Annotated[
            int,
            Field(
                ge=0, description="Where to begin: a passage's number from search, or the last next_passage."
            ),
        ] = 0,
    ) -> Answer:
        """Read a document from a passage on, about 2,000 words at a time. Its fields come with passage 0."""
        answer = describe_text(self._following.pinned(), id, passage)
        if passage and passage >= answer["passage_count"]:
            raise SemplexError(f"The document has {answer['passage_count']:,} passages, numbered from 0.")
        return answer

    def related(
        self, id: Annotated[str | list[str], Field(description="A document's id, or several.")], k: Count = 5
    ) -> Answer:
        """Find documents that are related to the given ones by links, shared concepts or meaning, and why."""
        related = self._following.related(id, k)["related"]
        return {
            "related": [
                filled(id=one["id"], title=cut(one["title"]), reason=one["reason"]) for one in related
            ]
        }

    def concept(
        self,
        name: Annotated[
            str, Field(description="A word, phrase or title. Leave it out for the leading concepts.")
        ] = "",
        to: Annotated[str, Field(description="Another concept, to get the path between the two.")] = "",
        k: Count = 10,
    ) -> Answer:
        """Get a concept's attributes, neighbours, phrases and main documents in this collection.

        Use it to find better words for a search, or with no name to learn what the collection is about.
        """
        engine = self._following.pinned()
        if to and not name:
            raise SemplexError("A path needs both ends. Give name as well as to.")
        if not name:
            return {"concepts": {one["concept"]: one["neighbours"] for one in engine.concepts(k)["concepts"]}}
        if to:
            path = engine.concept_path(name, to)
            quoted = (edge["sentence"] for edge in path["edges"])
            steps = [one and filled(id=one["id"], passage=one["passage"], text=one["text"]) for one in quoted]
            return {"path": path["path"], "steps": steps}
        report = engine.concept(name, k)
        return filled(
            concept=report["concept"],
            attributes=[one["concept"] for one in report["attributes"]],
            neighbours=[one["concept"] for one in report["neighbours"]],
            phrases=[one["phrase"] for one in report["simplexes"]],
            document_count=report["document_count"],
            documents=[filled(id=one["id"], title=cut(one["title"])) for one in report["documents"]],
        )

    def status(self) -> Answer:
        """Learn what the index holds: its size and language, and filters that work in it, with counts."""
        engine = self._following.pinned()
        status, snapshot = engine.status(), engine.snapshot
        return filled(
            documents=status["documents"],
            passages=status["passages"],
            language=snapshot.analyser.language,
            stages=status["stages"],
            sources=[Path(source.path).name for source in snapshot.manifest.sources[:VALUES_SHOWN]],
            skipped_files=len(status["skipped"]),
            filters=describe_filters(count_facets(snapshot, snapshot.live)),
        )
