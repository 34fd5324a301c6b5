"""Prints the top ten attributes of well-known concepts, and scores them by the recorded verdicts.

    semplex index wikispeedia.jsonl.gz --no-vectors --index DIR
    python benchmarks/attributes.py DIR [--tuning]

attributes.tsv holds the lists as they were judged, with a minus before each attribute that was rejected.
The verdicts are model-labelled. An attribute that has none counts as rejected, and is marked with a `?`.
A name that the index does not know counts as ten rejections.
"""

import argparse
import statistics
import time
from pathlib import Path

from semplex.search import Engine
from semplex.search.exploring.glossary import UnknownConceptError

VERDICTS = Path(__file__).with_suffix(".tsv")
LISTED = 10
TUNING = (
    "Albert Einstein, DNA, Egypt, volcano, chess, jazz, Jupiter, malaria, Roman Empire, tiger, coffee, "
    "computer, Buddhism, London, evolution, cricket, oxygen, Shakespeare, universe, piano, black hole, "
    "Isaac Newton, Napoleon, Mozart, Abraham Lincoln, Charles Darwin, Japan, Brazil, Australia, Paris, "
    "Antarctica, Mars, Moon, earthquake, photosynthesis, electricity, gold, bacteria, AIDS, elephant, whale, "
    "dinosaur, tea, chocolate, football, guitar, Islam, democracy, Cold War, Internet, calculus, "
    "Galileo, Julius Caesar, Beethoven, Winston Churchill, Aristotle, India, Canada, Mexico, Berlin, Sahara, "
    "Saturn, Sun, tornado, glacier, magnetism, iron, virus, tuberculosis, lion, shark, "
    "ant, rice, wine, baseball, violin, Hinduism, capitalism, French Revolution, Linux, geometry, "
    "Leonardo da Vinci, Alexander the Great, Johann Sebastian Bach, Nelson Mandela, Plato, "
    "Italy, Argentina, Kenya, Moscow, Himalayas, Venus, comet, tropical cyclone, river, gravity, "
    "copper, protein, cancer, wolf, penguin, bee, wheat, beer, basketball, trumpet, "
    "Judaism, socialism, World War I, television, algebra"
)
HELD_OUT = (
    "Marie Curie, Mahatma Gandhi, Vincent van Gogh, Joan of Arc, Genghis Khan, "
    "Spain, China, Peru, New York City, Alps, Neptune, galaxy, tsunami, desert, light, "
    "silver, enzyme, influenza, horse, eagle, butterfly, potato, milk, tennis, flute, "
    "Christianity, communism, World War II, radio, trigonometry"
)


def read_verdicts() -> dict[tuple[str, str], bool]:
    rows = [line.split("\t") for line in VERDICTS.read_text(encoding="utf-8").splitlines()]
    return {(name, cell.removeprefix("-")): cell[0] != "-" for name, *cells in rows for cell in cells}


def list_attributes(engine: Engine, name: str) -> list[str]:
    try:
        return [attribute["concept"] for attribute in engine.concept(name, LISTED)["attributes"]]
    except UnknownConceptError:
        return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("index", type=Path)
    parser.add_argument("--tuning", action="store_true", help="the concepts that the constants were set on")
    options = parser.parse_args()
    engine, verdicts = Engine.open(options.index), read_verdicts()
    names = (TUNING if options.tuning else HELD_OUT).split(", ")
    engine.concept(names[0])  # loads the kernels
    marks, times = [], []
    for name in names:
        start = time.perf_counter()
        attributes = list_attributes(engine, name)
        times.append(1000 * (time.perf_counter() - start))
        own = [{True: "", False: "-", None: "?"}[verdicts.get((name, found))] for found in attributes]
        print(name, *(mark + found for mark, found in zip(own, attributes, strict=True)), sep="\t")
        marks += own
    print(f"\n{marks.count('')} of {LISTED * len(names)} accepted, {marks.count('?')} not judged")
    print(f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
