"""The control words of RTF 1.9.1 that bear on its text."""

CHARACTERS = {
    **dict.fromkeys(("tab", "line", "cell", "nestcell", "emspace", "enspace", "qmspace", "~"), " "),
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "_": "-",
    "zwj": "\u200d",
    "zwnj": "\u200c",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}
BREAKS = frozenset({"par", "sect", "page", "column", "row", "nestrow", "\n", "\r"})

# Destinations, by what becomes of their text. Any other that follows `\*` is not read.
MARGINS = frozenset(f"{edge}{pages}" for edge in ("header", "footer") for pages in ("", "l", "r", "f"))
INSETS = frozenset({"shptxt", "dptxbxtext", "footnote", "annotation"}) | MARGINS
PROPERTIES = frozenset({"title", "author", "keywords", "subject", "doccomm"})
VALUES = frozenset({"fldinst", "sn", "sv", "objdata", "ffl"}) | PROPERTIES
CONTAINERS = frozenset(  # have no text of their own, but hold destinations that do
    {"info", "creatim", "fonttbl", "shp", "shpgrp", "shpinst", "shppict", "pict", "picprop", "sp", "do"}
    | {"object", "formfield", "upr", "nesttableprops"}
)
RESUMED = frozenset({"ud", "result"})  # the text inside a container that is shown
UNREAD = frozenset(  # tables, second copies for older readers, and index entries
    {"colortbl", "stylesheet", "listtable", "listoverridetable", "revtbl", "filetbl", "revtim", "printim"}
    | {"buptim", "shprslt", "nonshppict", "nonesttables", "pntext", "pntxta", "pntxtb", "xe", "tc", "tcn"}
    | {"ftnsep", "ftnsepc", "aftnsep", "aftnsepc", "template", "mmathPict"}
)
DESTINATIONS = INSETS | VALUES | CONTAINERS | RESUMED | UNREAD
SHOWN_PROPERTIES = ("wzDescription", "gtextUNICODE")  # of a shape: alternative text and WordArt

CODE_PAGES = {  # by the number after \fcharset
    77: "mac_roman",
    78: "shift_jis",
    79: "euc_kr",
    80: "gb2312",
    81: "big5",
    128: "cp932",
    129: "cp949",
    130: "johab",
    134: "gbk",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
    254: "cp437",
    255: "cp850",
    0: "cp1252",
}
CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
