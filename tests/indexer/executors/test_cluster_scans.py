from PIL import Image, ImageDraw, ImageFont

from semplex.indexer import update_index
from semplex.search import Engine


def test_workers_recognise_pages_of_a_file_that_they_cannot_open(cluster, private, tmp_path, monkeypatch):
    pages = [Image.new("L", (300, 80), 255) for _ in range(2)]
    for page, word in zip(pages, ["glider", "rocket"], strict=True):
        ImageDraw.Draw(page).text((20, 20), word, 0, ImageFont.load_default(30))
    pages[0].save(private / "fax.tif", save_all=True, append_images=pages[1:])
    monkeypatch.delattr("semplex.indexer.executors.pages.recognise_isolated")
    cluster.staff(1)
    update_index(tmp_path, [private / "fax.tif"], knowledge=False, vectors=False, cluster=cluster.address)
    passages = Engine.open(tmp_path).document("fax.tif").passages
    assert [(one.page, one.text) for one in passages] == [(1, "glider"), (2, "rocket")]
