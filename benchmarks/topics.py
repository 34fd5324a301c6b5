"""Topics and categories against the 15 subjects of Wikispeedia, beside scikit-learn's baselines.

    python benchmarks/topics.py [--index DIR] [--no-baselines]
    python benchmarks/topics.py --speed CORPUS.jsonl

The articles are indexed without their subjects. Examples reach the index as confirmed values.
"""

import argparse
import gzip
import json
import shutil
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from judged import DATA
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from semplex.indexer import update_index
from semplex.indexer.categories import Categories
from semplex.indexer.job import Supervisor
from semplex.search import Engine

SUBJECTS, EXAMPLES, DRAWS = 15, (5, 20), 5
FIELD = "subject"


class Articles:
    """Those that have a subject."""

    def __init__(self):
        with gzip.open(DATA / "linked" / "wikispeedia.jsonl.gz", "rt") as file:
            self.records = list(map(json.loads, file))
        subjects = [one.pop("metadata", {}).get("category", []) for one in self.records]
        known = [(one, own) for one, own in zip(self.records, subjects, strict=True) if own]
        self.ids = [one["_id"] for one, _ in known]
        self.texts = [f"{one['title']} {one['text']}" for one, _ in known]
        self.subjects = [[name.partition(".")[0] for name in own] for _, own in known]
        self.firsts = np.array([own[0] for own in self.subjects])

    def index(self, folder):
        if not folder.exists():
            source = folder.with_suffix(".jsonl")
            source.write_text("".join(json.dumps(one) + "\n" for one in self.records))
            update_index(folder, [source], vectors=False)
        return Engine.open(folder)

    def nmi(self, groups):
        return normalized_mutual_info_score(self.firsts, groups)

    def draws(self, examples):
        for seed in range(DRAWS):
            random, names = np.random.default_rng(seed), np.unique(self.firsts)
            yield np.concatenate(
                [random.choice(np.flatnonzero(self.firsts == one), examples, False) for one in names]
            )

    def accuracy(self, chosen, values):
        """On the articles that were no example. Any of an article's subjects is right."""
        return np.mean([values[at] in self.subjects[at] for at in np.setdiff1d(range(len(self.ids)), chosen)])


def measure_semplex(articles, engine):
    for name, k in (("semplex -k 15", SUBJECTS), ("semplex", None)):
        report = engine.topics(k=k)
        groups = [report["assignments"].get(id, 0) for id in articles.ids]
        print(f"{name:<22} NMI {articles.nmi(groups):.3f} with {len(report['topics'])} topics")
    categories = Categories(engine.snapshot.folder)
    for examples in EXAMPLES:
        figures = []
        for chosen in articles.draws(examples):
            for at in chosen:
                categories.confirm(FIELD, articles.ids[at], str(articles.firsts[at]))
            report = engine.categorise(FIELD, show=None)
            shutil.rmtree(categories.path.parent)
            values = {one["id"]: one["value"] for one in report["suggestions"]}
            confidence = np.mean([one["confidence"] for one in report["suggestions"]])
            figures.append(
                [
                    articles.accuracy(chosen, list(map(values.get, articles.ids))),
                    report["accuracy"],
                    confidence,
                ]
            )
        true, stated, confidence = np.mean(figures, axis=0)
        claims = f"stated {stated:.3f}, mean confidence {confidence:.3f}"
        print(f"{'semplex':<22} accuracy {true:.3f} from {examples}; {claims}")


def measure_baselines(articles):
    counts = CountVectorizer(stop_words="english", min_df=5, max_df=0.5, max_features=20_000).fit_transform(
        articles.texts
    )
    tfidf = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    lda = LatentDirichletAllocation(SUBJECTS, learning_method="online", max_iter=5, random_state=0)
    latent = normalize(TruncatedSVD(100, random_state=0).fit_transform(tfidf))
    for name, groups in {
        "online LDA": lda.fit_transform(counts).argmax(axis=1),
        "NMF": NMF(SUBJECTS, random_state=0).fit_transform(tfidf).argmax(axis=1),
        "k-means on LSA": KMeans(SUBJECTS, n_init=10, random_state=0).fit_predict(latent),
    }.items():
        print(f"{name:<22} NMI {articles.nmi(groups):.3f}")
    for examples in EXAMPLES:
        figures = [
            articles.accuracy(chosen, LinearSVC().fit(tfidf[chosen], articles.firsts[chosen]).predict(tfidf))
            for chosen in articles.draws(examples)
        ]
        print(f"{'linear SVM on TF-IDF':<22} accuracy {np.mean(figures):.3f} from {examples}")


class Stopwatch(Supervisor):
    def __init__(self):
        self.laps = []

    def enter(self, stage):
        if not self.laps or self.laps[-1][0] != stage:
            self.laps.append((stage, time.perf_counter(), time.process_time()))


def measure_speed(corpus, folder):
    """The sample collection goes first, so that no compilation is measured."""
    update_index(
        folder / "warm", [Path(__file__).parents[1] / "corpora" / "sample" / "articles"], vectors=False
    )
    Engine.open(folder / "warm").topics()
    watch = Stopwatch()
    update_index(folder / "index", [corpus], vectors=False, supervisor=watch)
    watch.enter("topics command")
    Engine.open(folder / "index").topics(assignments=False)
    watch.enter("")
    for (name, wall, busy), (_, wall_after, busy_after) in pairwise(watch.laps):
        print(f"{name:<16}{wall_after - wall:6.1f} s {busy_after - busy:6.1f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--index", type=Path, help="where to keep the index between runs")
    parser.add_argument("--no-baselines", action="store_true")
    parser.add_argument("--speed", type=Path, metavar="CORPUS", help="time the stages on this corpus instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.speed:
            return measure_speed(arguments.speed, Path(scratch))
        articles = Articles()
        engine = articles.index(arguments.index or Path(scratch, "index"))
        if Categories(engine.snapshot.folder).path.exists():
            parser.error("that index has confirmed categories, which this would delete")
        measure_semplex(articles, engine)
        return None if arguments.no_baselines else measure_baselines(articles)


if __name__ == "__main__":
    main()
