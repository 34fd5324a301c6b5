"""Why a file or a folder is left out, and the rules that need only names."""

import re
from collections.abc import Set
from enum import StrEnum

from semplex.corpora.files.secrets import has_secret_name


class Reason(StrEnum):
    SECRET = "secret"
    BINARY = "binary"
    EMPTY = "empty"
    HIDDEN = "hidden"
    IGNORED = "ignored"
    VENDORED = "vendored"
    GENERATED = "generated"
    MINIFIED = "minified"
    LOCK = "lock"
    TEMPORARY = "temporary"
    SPHINX = "sphinx"
    BEIR = "beir"
    SPECIAL = "special"


MEANINGS = {
    Reason.SECRET: "private keys and credentials",
    Reason.BINARY: "not text, and in no format that semplex reads",
    Reason.EMPTY: "no text to read",
    Reason.HIDDEN: "the name starts with a dot",
    Reason.IGNORED: "by .gitignore or .semplexignore",
    Reason.VENDORED: "installed or copied code",
    Reason.GENERATED: "written by a program",
    Reason.MINIFIED: "scripts and styles packed into long lines",
    Reason.LOCK: "lock files",
    Reason.TEMPORARY: "editors' backups and unfinished downloads",
    Reason.SPHINX: "copies and assets beside HTML pages",
    Reason.BEIR: "beside a benchmark's corpus",
    Reason.SPECIAL: "pipes, devices and broken links",
}

BEIR_CORPUS = ("corpus.jsonl", "corpus.jsonl.gz")
BEIR_QUERIES = ("queries.jsonl", "queries.jsonl.gz")
BEIR_JUDGMENTS = "qrels"
SPHINX_TWINS = ("_sources", "_static", "searchindex.js", "objects.inv")
INDEX_LOCK = "semplex.lock"  # marks another index
PROJECT_FILES = frozenset(
    {"package.json", "pyproject.toml", "setup.py", "Cargo.toml", "pom.xml", "build.gradle", "CMakeLists.txt"}
)

_FILES = re.compile(
    r"""(?P<temporary> ~\$.* | .*~ | \#.*\# | .*\.(?:tmp|swp|part|crdownload) )
      | (?P<lock> .*\.(?:lock|lockb|lockfile) | .*[-.]lock\.(?:json|yaml|hcl) | npm-shrinkwrap\.json
          | go\.(?:work\.)?sum | package\.resolved | pylock\.(?:.*\.)?toml )
      | (?P<minified> .*[-.]min\.(?:[cm]?js|css) )
      | (?P<generated> .*\.(?:[cm]?js|css|ts)\.map | .*_pb2(?:_grpc)?\.pyi? | .*\.pb\.(?:go|cc|h)
          | .*\.(?:msf|aux|fls|fdb_latexmk|synctex|blg|bcf|tsbuildinfo) | desktop\.ini | nohup\.out )""",
    re.VERBOSE | re.DOTALL,
)
_FOLDERS = re.compile(
    r"""(?P<vendored> node_modules | bower_components | jspm_packages | (?:site|dist)-packages
          | __pypackages__ )
      | (?P<generated> __pycache__ | __MACOSX | CMakeFiles | .*\.(?:egg|dist)-info )""",
    re.VERBOSE,
)
_BESIDE_MAIL = re.compile(r"tmp|dovecot.*|courier.*|maildirfolder|maildirsize|subscriptions")
_VENDOR = re.compile(r"_?vendor(?:ed)?|third[-_]?party|3rdparty|pods", re.IGNORECASE)


def why_by_name(name: str, is_folder: bool) -> Reason | None:
    """What the name alone says against a file or a folder."""
    if not is_folder and has_secret_name(name):
        return Reason.SECRET
    if name[0] == ".":
        return Reason.HIDDEN
    rule = _FOLDERS.fullmatch(name) if is_folder else _FILES.fullmatch(name.lower())
    return Reason(rule.lastgroup or "") if rule else None


def why_by_content(folder_name: str, names: Set[str]) -> Reason | None:
    """What the names inside a folder say against all of it."""
    is_filled_by_tool = folder_name == "vendor" and ("autoload.php" in names or _is_go_vendor(names))
    if is_filled_by_tool or "pyvenv.cfg" in names or "conda-meta" in names:
        return Reason.VENDORED
    return Reason.GENERATED if "CACHEDIR.TAG" in names or INDEX_LOCK in names else None


def why_by_neighbours(names: Set[str]) -> dict[str, Reason]:
    """Those of a folder's entries that are left out for what they lie beside."""
    corpus = next((name for name in BEIR_CORPUS if name in names), None)
    if corpus and not names.isdisjoint((*BEIR_QUERIES, BEIR_JUDGMENTS)):
        return {name: Reason.BEIR for name in names if name != corpus}
    if is_maildir(names):
        return dict.fromkeys(filter(_BESIDE_MAIL.fullmatch, names), Reason.GENERATED)
    return dict.fromkeys(SPHINX_TWINS, Reason.SPHINX) if any(name.endswith(".html") for name in names) else {}


def why_not_code(folder_name: str, neighbours: Set[str]) -> Reason | None:
    """Why the code in this folder is not the user's own. Other files in it may well be, so they stay."""
    if _VENDOR.fullmatch(folder_name):
        return Reason.VENDORED
    if folder_name == "_downloads" and "searchindex.js" in neighbours:
        return Reason.SPHINX
    is_output = folder_name in ("build", "_build", "dist", "target", "out")
    is_built = is_output and not PROJECT_FILES.isdisjoint(neighbours)
    return Reason.GENERATED if is_built else None


def is_maildir(names: Set[str]) -> bool:
    return "cur" in names and "new" in names


def _is_go_vendor(names: Set[str]) -> bool:
    return "modules.txt" in names and any(name.endswith((".com", ".org", ".in", ".io")) for name in names)
