import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = ["cli", "web", "search", "indexer", "knowledge", "corpora", "core"]


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "semplex")


def test_imports_only_point_down():
    upward = [
        (path, imported)
        for place, layer in enumerate(LAYERS)
        for path in (ROOT / layer).rglob("*.py")
        for imported in imported_layers(path)
        if imported not in LAYERS[place:]
    ]
    assert upward == []


def test_the_map_in_the_docs_matches_the_tree():
    manual = (ROOT / "docs" / "architecture.md").read_text()
    mapped = re.findall(r"^\| `([\w/]+)/` \|", manual, re.MULTILINE)
    packages = [path.parent for layer in LAYERS for path in (ROOT / layer).rglob("__init__.py")]
    assert sorted(mapped) == sorted(path.relative_to(ROOT).as_posix() for path in packages)
    assert [name for name in mapped if "/" not in name] == LAYERS


def test_every_file_that_the_docs_name_exists():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    named = {name for page in pages for name in re.findall(r"`(\w+/[\w/]+\.py)`", page.read_text())}
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_collection_service_needs_no_flask():
    code = "import sys; sys.modules.update(flask=None, werkzeug=None); import semplex.web.collection"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_lower_bound_is_the_version_that_is_tested():
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    bounds = re.findall(r'"([\w-]+)[>=]=([\d.]+)"', (ROOT / "pyproject.toml").read_text())
    assert bounds
    assert [(name, bound) for name, bound in bounds if pins[name.lower()] != bound] == []
