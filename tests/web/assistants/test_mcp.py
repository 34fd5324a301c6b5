"""The MCP server, as the SDK's client sees it."""

import asyncio
import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from semplex.indexer import update_index
from semplex.web.assistants.answers import BUDGET
from semplex.web.assistants.server import create_server


def call(index, tool, **arguments):
    async def talk():
        async with Client(create_server(index)) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(talk())


def answer(index, tool, **arguments):
    result = call(index, tool, **arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


def test_the_command_speaks_only_protocol_and_follows_commits(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "a.md").write_text("# Quokka\n\nA quokka smiles.")
    update_index(tmp_path / "index", [notes], vectors=False)
    arguments = ["-m", "semplex.cli", "mcp", "--index", str(tmp_path / "index")]
    strays = []

    async def note(message):
        strays.append(message)

    async def talk():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments), message_handler=note
        ) as client:
            tools = (await client.list_tools()).tools
            before = await client.call_tool("search", {"query": "wombat"})
            (notes / "b.md").write_text("A wombat digs.")
            update_index(tmp_path / "index")
            return tools, before, await client.call_tool("search", {"query": "wombat"})

    tools, before, after = asyncio.run(talk())
    assert [tool.name for tool in tools] == ["search", "read", "related", "concept", "status"]
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert all(one["description"] for tool in tools for one in tool.input_schema["properties"].values())
    assert (before.structured_content["hits"], after.structured_content["hits"][0]["id"]) == ([], "b.md")
    assert strays == []


def test_a_hit_cites_a_place_that_can_be_read(sample_index):
    hit = answer(sample_index, "search", query="critical angle of attack", passages=2, mode="full")["hits"][0]
    cited = hit["passages"][0]
    passage = answer(sample_index, "read", id=hit["id"], passage=cited["number"])["passages"][0]
    assert "critical angle" in cited["text"]
    assert passage == cited


def test_the_filters_that_it_offers_give_their_counts(sample_index):
    offered = answer(sample_index, "status")["filters"]
    narrowing = answer(sample_index, "search", query="energy", facets=True)["filters"]
    assert offered
    assert narrowing
    for words, filters in (("", offered), ("energy", narrowing)):
        for filter, count in list(filters.items())[:3]:
            assert answer(sample_index, "search", query=f"{filter} {words}")["matches"] == count


def test_a_long_document_comes_whole_in_small_pages(engine):
    texts, at, index = [], 0, engine.snapshot.folder
    while at is not None:
        page = answer(index, "read", id="long", passage=at)
        assert len(json.dumps(page)) < 1.1 * BUDGET
        texts += [passage["text"] for passage in page["passages"]]
        at = page.get("next_passage")
    assert texts == [passage.text for passage in engine.document("long").passages]


def test_many_hits_come_in_small_pages_without_a_gap(sample_index):
    ids, offset = [], 0
    while offset is not None:
        page = answer(sample_index, "search", query="water OR air", k=20, passages=5, offset=offset)
        assert len(json.dumps(page, ensure_ascii=False)) < 1.1 * BUDGET
        ids += [hit["id"] for hit in page["hits"]]
        offset = page.get("next_offset")
    assert len(set(ids)) == len(ids) == page["matches"] + page.get("weak_hits", 0) > 20


def test_concepts_and_related_documents(sample_index):
    assert "wing" in answer(sample_index, "concept")["concepts"]
    assert "airfoil" in answer(sample_index, "concept", name="wing")["neighbours"]
    assert answer(sample_index, "concept", name="wing", to="planet")["steps"][0]["text"]
    assert answer(sample_index, "related", id="flight/stall.md")["related"][0]["id"].startswith("flight/")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("search", {"query": " "}, "empty"),
        ("search", {"query": "wing", "k": 500}, "less than or equal to 20"),
        ("search", {"query": "wing", "sort": "colour"}, "colour"),
        ("search", {}, "query"),
        ("read", {"id": "nothing"}, "No document has the id"),
        ("read", {"id": "flight/stall.md", "passage": 99}, "numbered from 0"),
        ("related", {"id": "nothing"}, "nothing"),
        ("concept", {"name": "boundry layer"}, "Did you mean: boundary layer"),
        ("concept", {"to": "wing"}, "both ends"),
    ],
)
def test_bad_arguments_get_their_cause(sample_index, tool, arguments, cause):
    result = call(sample_index, tool, **arguments)
    assert result.is_error
    assert cause in result.content[0].text


def test_a_missing_index_is_reported_to_the_assistant(tmp_path):
    assert "semplex index" in call(tmp_path / "none", "status").content[0].text
