import re

from semplex.web.app import create_app


def test_python_http_and_the_command_give_the_same_report(report, chronicle):
    answer = create_app(chronicle).test_client().get("/api/trends?q=solar+panels&by=month&until=2009&k=3")
    arguments = "solar", "panels", "--by", "month", "--until", 2009, "-k", 3
    printed = report("trends", *arguments, "--index", chronicle.snapshot.folder)
    assert printed == answer.json == chronicle.trends("solar panels", "month", "2009", 3)


def test_the_listing_has_periods_shares_and_changes(semplex, chronicle):
    whole = semplex("trends", "--index", chronicle.snapshot.folder).output
    assert re.search(r"2005 +40 +#+ .*comet", whole)
    assert re.search(r"Rising.*solar panels.*Fading.*steam engines.*Lasting.*Volatility", whole, re.DOTALL)
    assert re.search(
        r"2005 +8 +20.0% +#", semplex("trends", "comet", "--index", chronicle.snapshot.folder).output
    )


def test_it_says_why_there_is_nothing(semplex, notes):
    semplex("index", notes, "--no-vectors")
    assert "No document has a date" in semplex("trends").stderr
    assert "Cannot read 'soon' as a date" in semplex("trends", "--until", "soon", status=1).stderr
    assert "no document has a date" in semplex("search", "wing", "--sort", "trending", status=1).stderr
