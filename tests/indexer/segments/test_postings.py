import random
from collections import Counter, defaultdict

from semplex.indexer.text.analyser import STOP_MARK, words


def test_postings_and_positions_equal_brute_force(engine_of):
    chance = random.Random(0)
    vocabulary = ["run", "Running", "the", "of", "os.path", "path", "東京都", "C++", "3.14", "wing"]
    records = [
        {"id": i}
        | {key: " ".join(chance.choices(vocabulary, k=chance.randrange(9))) for key in ("title", "text")}
        for i in range(60)
    ]
    snapshot = engine_of(records, knowledge=False).snapshot
    frequencies, positions, lengths, position = defaultdict(Counter), defaultdict(list), [0] * 60, 0
    for row, record in enumerate(records):
        for key, weight in (("title", snapshot.manifest.settings.title_weight), ("text", 1)):
            for terms in map(snapshot.analyser.terms, words(record[key])):
                lengths[row] += weight * (terms[0][0] != STOP_MARK)
                for term in terms:
                    frequencies[term][row] += weight
                    positions[term].append(position)
                position += 1
    postings = snapshot.segments[0].postings
    assert postings.lengths.tolist() == lengths
    assert sorted(postings.terms.tolist()) == sorted(positions)
    for number, term in enumerate(postings.terms.tolist()):
        begin, end = postings.documents.starts[number : number + 2]
        stored = zip(postings.documents[number], postings.frequencies[begin:end], strict=True)
        assert list(stored) == list(frequencies[term].items())
        assert postings.positions[number].tolist() == positions[term]


def test_a_huge_frequency_does_not_wrap_round(engine_of):
    engine = engine_of({"few": "echo " * 9 + "hush " * 65_528, "many": "echo " * 65_537}, knowledge=False)
    assert [hit.id for hit in engine.search("echo").hits] == ["many", "few"]
