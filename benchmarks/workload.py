"""What `features.py` asks of a collection. The questions are TREC's; the rest is drawn with a fixed seed."""

import json
import random
import re
from itertools import pairwise

import numpy as np
from judged import DATA

SEED = 8
REQUESTS = 50  # for each feature
PLAIN_WORD = re.compile(r"[a-z]{4,}")
LEAST_PAIRS = 3  # of plain words in a row, in a document that queries are drawn from


class Workload:
    """`requests` holds, by feature, the argument of each call."""

    def __init__(self, engine, scratch):
        self.random = random.Random(SEED)
        questions = (DATA / "queries" / "trec-questions.txt").read_text().splitlines()
        ids, phrases, others = zip(*self.draw(engine), strict=True)
        pairs = [phrase.split() for phrase in phrases]
        mixed = list(zip(phrases, [other.split()[0] for other in others], strict=True))
        queryset = write_queryset(scratch / "queryset", ids, map(" ".join, zip(phrases, others, strict=True)))
        concepts = [one["concept"] for one in engine.concepts(REQUESTS)["concepts"]]
        self.requests = {
            "keyword": self.random.sample(questions, REQUESTS),
            "full": self.random.sample(questions, REQUESTS),
            "phrase": [f'"{phrase}" {word}' for phrase, word in mixed],
            "prefix": [f"{first} {second[:3]}*" for first, second in pairs],
            "filter": [f"{phrase} -title:{word}" for phrase, word in mixed],
            "facets": phrases,
            "typo": [f"{first} {self.misspelt(second)}" for first, second in pairs],
            "completion": [f"{first} {second[:2]}" for first, second in pairs],
            "passages": self.random.sample(questions, REQUESTS),
            "deep": self.random.sample(questions, REQUESTS),
            "sort": others,
            "cites": [f'{phrase} -cites:"{id}"' for phrase, id in zip(phrases, ids, strict=True)],
            "related": [self.random.sample(ids, 3) for _ in ids],
            "far page": self.random.sample(questions, REQUESTS),
            "search page": self.random.sample(questions, REQUESTS),
            "concept page": concepts,
            "path": list(pairwise(concepts)),
            "read": ids,
            "topics": [""] * REQUESTS,
            "topics of a query": phrases,
            "trends": others,
            "matches as CSV": phrases,
            "document page": ids,
            "evaluation": [queryset] * REQUESTS,
            "export": ["semnet"],
            "rescan": [None] * REQUESTS,
            "update": self.random.sample(questions, REQUESTS),
        }

    def draw(self, engine):
        """Yields a document's id and two phrases of it, each of two words that are no stop words."""
        snapshot = engine.snapshot
        live, drawn = np.flatnonzero(snapshot.live), set()
        while len(drawn) < REQUESTS:
            id = snapshot.identify(int(self.random.choice(live)))
            words = " . ".join(passage.text for passage in engine.document(id).passages).split()
            pairs = [
                " ".join(pair)
                for pair in pairwise(words)
                if all(PLAIN_WORD.fullmatch(one) and one not in snapshot.analyser.stop_words for one in pair)
            ]
            if len(pairs) >= LEAST_PAIRS and id not in drawn:
                drawn.add(id)
                yield id, *self.random.sample(pairs, 2)

    def misspelt(self, word):
        """With two neighbouring letters swapped, neither of them the first."""
        at = self.random.randrange(1, len(word) - 1)
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def write_queryset(folder, ids, queries):
    """A BEIR folder in which each query has one relevant document."""
    (folder / "qrels").mkdir(parents=True)
    lines = (json.dumps({"_id": f"q{number}", "text": query}) for number, query in enumerate(queries))
    (folder / "queries.jsonl").write_text("\n".join(lines))
    rows = (f"q{number}\t{id}\t1" for number, id in enumerate(ids))
    (folder / "qrels" / "test.tsv").write_text("\n".join(["query-id\tcorpus-id\tscore", *rows]))
    return folder
