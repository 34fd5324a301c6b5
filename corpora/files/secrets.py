"""Recognises private keys and files of credentials. A mention of a password is neither."""

import re
from bisect import bisect_left, bisect_right
from operator import itemgetter

from msgspec.structs import replace

from semplex.corpora.document import Document
from semplex.corpora.formats.plain.names import SETTINGS_SUFFIXES

OPENING = 65_536  # characters in which credentials are looked for. A key is found anywhere
LARGEST_SETTINGS = 20_000  # characters; a larger file is data, in which a `token` is seldom a secret
WITHHELD = "[private key]"

_NAME = re.compile(
    r"""(?: id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)? | ssh_host_\w+_key
        | [._]?(?:netrc|pgpass|htpasswd|pypirc|npmrc|envrc) | pgpass\.conf | g?shadow | kubeconfig
        | \.?(?:git-)?credentials | \.?vault[-_](?:token|pass\w*) | wp-config\.php
        | \.env\..* | env\.(?:local|dev|development|prod|production|staging|test)
        | (?:.*[-_.\ ])?(?:credentials|secrets?|accesskeys)\.(?:json|ya?ml|toml|ini|properties)
        | (?:.*[-_\ ])?(?:accesskeys|passwords)\.(?:csv|json) | (?:passwords|credentials)\.(?:txt|csv|xml)
        | (?:client_secret|service[-_]?account|bitwarden_export).*\.json
        | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx?|1pif|1pux|ovpn|keytab|kubeconfig|secret)
        | .*\.(?:tfstate|tfvars)(?:\.json|\.\d+)?
    )(?:\.(?:bak|backup|old|orig))?""",
    re.VERBOSE,
)
_BREAK = r"""(?:[\s"',+>#*]|\\+[rn]|<br\ ?/?>)"""  # between a key's lines, also where it is quoted
_KEY = re.compile(  # the end of its header, lines such as `Proc-Type: 4,ENCRYPTED`, and the key itself
    rf"""PRIVATE\ KEY(?:\ BLOCK)?\ ?-{{4,5}}
        (?: {_BREAK}++ (?:Proc-Type|DEK-Info|Version|Comment|Charset):
            (?: (?!\ [A-Za-z\d+/]{{40}}) [^\n\\] ){{0,200}}+ ){{0,4}}+
        (?: {_BREAK}*+ [A-Za-z\d/][A-Za-z\d+/=]{{39,}}+ )++
        (?: (?:{_BREAK}*+ [A-Za-z\d+/=]++){{1,2}} (?={_BREAK}*+-{{4}}) )?""",
    re.VERBOSE,
)
_PICTURED_KEY = re.compile(  # as OCR reads one, with any signs and gaps
    r"BEGIN[A-Z\d ]{0,30}PRIVATE ?KEY(?=.{0,200}?\S{30}).*?(?:END[A-Z\d ]{0,30}PRIVATE ?KEY|\Z)", re.DOTALL
)
_OTHER_KEYS = (  # each starts with a literal, which is fast to search for
    re.compile(r"Private-Lines: \d+\s+[A-Za-z\d+/]{20}"),
    re.compile(r"AGE-SECRET-KEY-1[A-Z\d]{58}"),
    re.compile(r"PrivateKey *= *[A-Za-z\d+/]{43}="),
    re.compile(r"client-key-data: *[A-Za-z\d+/]{40}"),
)
_SECRET_WORD = r"(?:password|passwd|passphrase|_pass|_pwd|secret|token|(?:api|access|secret|private)[-_]?key)"
_CREDENTIALS = re.compile(
    r"""\A(?:\#.*\n|\s)*+machine\ \S+\s+(?:login\ \S+\s+)?password\ \S
      | \A\s*+https?://[^\s:/@]++:[^\s@/]++@\S++\s*?$
      | \A\s*+\[[^\]\n]*+\]\s*+(?:\w++\ *=.*\n){0,9}?aws_secret_access_key\ *=\ *\S
      | \A\s*+\{(?s:.*?)
          "(?:client_?secret|refresh_token|private_key|secret_?access_?key|auth)"\s*:\s*"[^"\s]{16}
      | \A\s*+\{(?s:.{0,200}?)"terraform_version"\s*: | \A\s*+\{\s*"encrypted"\s*:\s*false\s*,
      | \A(?=\s*+[\[{])(?=(?s:.*?)"kty"\s*:)(?s:.*?)"d"\s*:\s*"[\w-]{40}
      | \A(?:<\?xml[^<>]*+>)?\s*+<KeePassFile>""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_SETTING = re.compile(  # a value with a digit that is no reference, path or call
    rf"""{_SECRET_WORD} ["']?\ *+[:=]\ *+["']?
        (?![$<{{%!/]) (?=[^\s(]{{0,200}}\d) (?=[^\s(]{{0,200}}[a-z]) [^\s"'(]{{8,200}}+ ["',]*+\ *+$""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_VARIABLE = re.compile(r"(?:export +)?([A-Z][A-Z\d_]*+)=(.*)")
_SECRET_VARIABLE = re.compile(rf"(?i)(?:{_SECRET_WORD}|_key)$")
_LOGIN_IN_ADDRESS = re.compile(r"://[^\s:/@]*+:[^\s@/$]++@")
_PASSWORD_COLUMNS = {"password", "login_password", "secret access key"}
_ACCOUNT_COLUMNS = {
    "username",
    "user name",
    "user",
    "login",
    "login name",
    "login_username",
    "url",
    "access key id",
}


def has_secret_name(file_name: str) -> bool:
    return bool(_NAME.fullmatch(file_name.lower()))


def holds_secret(file_name: str, content: bytes) -> bool:
    """Whether a text file holds a private key, or is a file of credentials."""
    # All that is looked for is ASCII, which UTF-16 and UTF-32 only pad with zeros.
    text = content.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    if any(key.search(text) for key in (_KEY, *_OTHER_KEYS)):
        return True
    opening = text[:OPENING].replace("\r\n", "\n").replace("\r", "\n")
    is_settings = file_name.lower().endswith((*SETTINGS_SUFFIXES.split(), ".json"))
    return bool(
        _CREDENTIALS.match(opening)
        or (is_settings and len(text) <= LARGEST_SETTINGS and _SETTING.search(opening))
        or _is_environment(opening)
        or _is_password_table(opening)
    )


def without_keys(document: Document) -> Document:
    """For a record, a message or an office file, whose other text should not be lost with the key."""
    for passage in document.passages:
        if "PRIVATE KEY" in passage.text:
            break
    else:
        return document
    # A key may span passages, so they are searched as one text.
    whole = "\n".join(passage.text for passage in document.passages)
    keys = [(key.start() + key[0].index("----"), key.end()) for key in _KEY.finditer(whole)]
    passages, start = [], 0
    for passage in document.passages:
        text, end = passage.text, start + len(passage.text)
        inside = keys[
            bisect_right(keys, start, key=itemgetter(1)) : bisect_left(keys, end, key=itemgetter(0))
        ]
        for first, last in reversed(inside):
            text = f"{text[: max(first - start, 0)]} {WITHHELD} {text[last - start :]}"
        passages.append(replace(passage, text=text))
        start = end + 1
    return replace(document, passages=tuple(passages))


def without_pictured_keys(transcript: str) -> str:
    return _PICTURED_KEY.sub(WITHHELD, transcript)


def _is_environment(opening: str) -> bool:
    """Whether it only sets variables, and gives one a secret."""
    has_secret = False
    for line in opening.split("\n", 500)[:500]:
        if (line := line.strip()) and not line.startswith("#"):
            if not (variable := _VARIABLE.fullmatch(line)):
                return False
            is_given = variable[2].strip("\"'")[:1] not in ("", "$", "<")
            has_secret |= is_given and bool(
                _SECRET_VARIABLE.search(variable[1]) or _LOGIN_IN_ADDRESS.search(line)
            )
    return has_secret


def _is_password_table(opening: str) -> bool:
    """Whether its first two lines are a header with accounts and passwords, and a row."""
    header, row, *_ = *opening.lstrip().removeprefix("sep=;\n").split("\n", 2), ""
    header = header[:2000].lower()
    if not any(name in header for name in _PASSWORD_COLUMNS):
        return False
    columns = [name.strip('" ') for name in re.split(r"[,;\t]", header)]
    has_row = len(re.findall(r"[,;\t]", row)) >= len(columns) - 1
    return has_row and not (_PASSWORD_COLUMNS.isdisjoint(columns) or _ACCOUNT_COLUMNS.isdisjoint(columns))
