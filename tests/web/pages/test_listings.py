import pytest

from semplex.web.pages.listings import is_code


@pytest.mark.parametrize(
    "text",
    [">>> 1 + 1\n2", "$ make test", "x = f(3)", "int main() {\n  puts(s);\n}", "for a in b:\n    print(a)"],
)
def test_code_is_told(text):
    assert is_code(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "For example:",
        "A paragraph that was wrapped\nby hand (as in a mail);\nit goes on.",
        "x = 3 is the only root.",
        "$ 5 is the price",
        "import duties rose",
    ],
)
def test_prose_is_not_code(text):
    assert not is_code(text)
