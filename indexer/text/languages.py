"""The languages that Snowball stems, and what each needs besides its stemmer."""

from semplex.core.errors import SemplexError

DEFAULT_LANGUAGE = "english"
LANGUAGES = {
    "ar": "arabic", "hy": "armenian", "eu": "basque", "ca": "catalan", "cs": "czech", "da": "danish",
    "nl": "dutch", "en": "english", "eo": "esperanto", "et": "estonian", "fi": "finnish", "fr": "french",
    "de": "german", "el": "greek", "hi": "hindi", "hu": "hungarian", "id": "indonesian", "ga": "irish",
    "it": "italian", "lt": "lithuanian", "ne": "nepali", "no": "norwegian", "nb": "norwegian",
    "fa": "persian", "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "st": "sesotho", "es": "spanish", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip

# The stop word that may stand inside a concept, as in "angle of attack". Elsewhere it is "of".
CONNECTORS = {
    "catalan": "de", "dutch": "van", "french": "de", "german": "von", "italian": "di", "portuguese": "de",
    "romanian": "de", "spanish": "de",
}  # fmt: skip

# Function words that are written onto the next word, before an apostrophe.
ELISIONS = {
    "catalan": "d l m n s t",
    "french": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "italian": "c d l m s t v un all dall dell nell sull coll quell quest",
}

# Endings that the stemmer knows only with their accents, which folding has removed. "a=b" reads a as b:
# once "edificio" is stemmed like "comió", its plural has to be too.
ACCENTED_ENDINGS = {
    "french": "ée ées èrent ière ières ité ités âmes",
    "italian": "ità erà erò irà irò",
    "portuguese": "ação ações ância ência ências ável ível ão ávamos áramos íamos aríamos eríamos iríamos",
    "spanish": "ía ías ían íamos íais ió ios=ió áis éis ábamos áramos iéramos ásemos iésemos "
    "ará arás arán aré erá erás erán eré irá irás irán iré ación ución",
    "swedish": "löst",
}


def language_named(name: str) -> str:
    """The language with this English name or ISO 639-1 code, in any case. A region (`pt-BR`) is ignored."""
    key = name.strip().lower().replace("_", "-").partition("-")[0]
    language = LANGUAGES.get(key, key)
    if language not in LANGUAGES.values():
        known = ", ".join(sorted(set(LANGUAGES.values())))
        raise SemplexError(f"There is no stemmer for {name!r}. Give one of these, or its ISO code: {known}.")
    return language
