import pytest

from semplex.web.app import create_app


@pytest.fixture
def linked(engine_of):
    records = [{"_id": f"d {n}", "title": f"Flight {n}", "text": "A glider soars."} for n in range(6)]
    records[1]["links"] = records[2]["links"] = ["d 0", "d 3"]
    return engine_of([*records, {"_id": "reef", "title": "Reef", "text": "Turtles feed."}], vectors=False)


def test_an_unknown_id_is_named_and_the_rest_still_count(linked):
    page = create_app(linked).test_client().get("/related?id=d+0&id=gone").text
    assert "“<bdi>gone</bdi>”" in page
    assert "Starting from 1 document<" in page
    assert "Flight 3" in page


def test_text_stays_text_and_odd_ids_are_kept(client, attack, odd_ids):
    page = client.get("/related", query_string={"id": [attack, *odd_ids, attack + "x"], "find": attack}).text
    assert f"Starting from {len(odd_ids) + 1} documents" in page
    assert "<script>document" not in page
    assert "Start with a document" in client.get("/related").text


def test_documents_are_added_and_removed(browser, site_of, linked, serious_findings):
    page, site = browser.new_page(viewport={"width": 375, "height": 700}), site_of(linked)
    page.goto(f"{site.rstrip('/')}/document?id=d+0")
    page.get_by_role("link", name="Linked from 2 documents").click()
    page.wait_for_selector("text=Flight 2")
    assert "Flight 4" not in page.inner_text("main")
    page.go_back()
    page.get_by_role("link", name="More related documents").click()
    page.get_by_role("link", name="Add Flight 3").click()
    page.wait_for_selector("text=Starting from 2 documents")
    page.get_by_label("A document to add").fill("turtles")
    page.keyboard.press("Enter")
    page.locator("#found").get_by_role("link", name="Add Reef").click()
    page.get_by_role("link", name="Remove Flight 0").click()
    page.wait_for_url("**/related?id=d+3&id=reef")
    page.locator("summary").first.click()
    assert "Flight 3: 2 documents link to both" in page.inner_text("#related")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert serious_findings(page) == []
