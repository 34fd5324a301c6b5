import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.vocabularies.reading import read_vocabulary
from semplex.corpora.vocabularies.wordnet import PARTS, read_wordnet

LICENCE = "  1 This software and database is being provided to you  \n"
FILES = {
    "data.noun": LICENCE
    + "00000010 06 n 02 car 0 motor_car 0 001 @ 00000020 n 0000 | it has four wheels  \n"
    + "00000020 06 n 01 vehicle 0 001 ~ 00000010 n 0000 | a conveyance  \n"
    + "00000030 06 n 01 car 1 000 | it runs on rails  \n",
    "index.noun": LICENCE
    + "car n 2 1 @ 2 1 00000030 00000010  \n"
    + "motor_car n 1 1 @ 1 0 00000010  \n"
    + "vehicle n 1 1 ~ 1 0 00000020  \n",
    "data.verb": "00000010 38 v 01 drive 0 001 + 00000010 n 0101 01 + 02 00 | to steer  \n",
    "index.verb": "drive v 1 1 + 1 0 00000010  \n",
    "data.adj": "00000010 00 s 01 galore(ip) 0 001 ! 00000010 v 0000 | in plenty  \n",
    "index.adj": "galore a 1 0 1 0 00000010  \n",
    "data.adv": "00000010 02 r 01 fast 0 000 | quickly  \n",
    "index.adv": "fast r 1 0 1 0 00000010  \n",
    **{f"{part}.exc": "" for part in PARTS},
    "verb.exc": "drove drive\n",
    "cntlist.rev": "car%1:06:00:: 2 7\n",
}


def write(folder, changes=None, spell=str):
    folder.mkdir(exist_ok=True)
    for name, text in (FILES | (changes or {})).items():
        if text is not None:
            (folder / name).write_bytes(spell(text).encode())
    return folder


def test_synsets_senses_and_pointers_are_read(tmp_path):
    wordnet = read_wordnet(write(tmp_path), ["en"])
    assert wordnet.lemmas == [["car", "motor car"], ["vehicle"], ["car"], ["drive"], ["galore"], ["fast"]]
    assert wordnet.parts == [0, 0, 0, 1, 2, 3]
    assert (wordnet.ranks[:3], wordnet.counts[:3]) == ([[2, 1], [1], [1]], [[7, 0], [0], [0]])
    assert wordnet.broader == [[1], [], [], [], [], []]
    assert wordnet.linked == [[1], [0], [], [0], [], []]
    assert (wordnet.glosses[0], wordnet.irregular) == ("it has four wheels", [("drove", "drive", 1)])


def test_princetons_archive_and_windows_files_say_the_same(tmp_path):
    (tmp_path / "archive").mkdir()
    write(tmp_path / "archive" / "dict", spell=lambda text: "\ufeff" + text.replace("\n", "\r\n"))
    assert read_wordnet(tmp_path / "archive", ["en"]) == read_wordnet(write(tmp_path / "plain"), ["en"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (dict.fromkeys(FILES), "not WordNet's.*wordnet-base"),
        ({"index.verb": None, "adj.exc": None}, "lacks index.verb, adj.exc"),
        ({"data.noun": FILES["data.noun"].rpartition("00000030")[0]}, "data.noun is incomplete"),
        ({"index.noun": FILES["index.noun"].rpartition("vehicle")[0]}, "index.noun is incomplete"),
        ({"data.noun": FILES["data.noun"][:-30]}, "data.noun, line 4"),
        ({"data.adv": "<html>"}, "data.adv, line 1"),
        ({"data.adv": "", "index.adv": ""}, "data.adv is empty"),
    ],
)
def test_a_wrong_or_incomplete_folder_is_named(tmp_path, changes, message):
    with pytest.raises(SemplexError, match=message):
        read_wordnet(write(tmp_path, changes), ["en"])


def test_one_of_its_files_or_another_language_is_refused(tmp_path):
    with pytest.raises(SemplexError, match="Name its folder"):
        read_vocabulary(write(tmp_path) / "data.noun", ["en"])
    with pytest.raises(SemplexError, match="is for English"):
        read_wordnet(tmp_path, ["de"])
