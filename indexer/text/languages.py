"""The languages that an index can have, and what each needs besides its stemmer."""

from semplex.core.errors import SemplexError

DEFAULT_LANGUAGE = "english"
AUTOMATIC = "auto"  # in place of a name: recognise it
STEMMED = {
    "ar": "arabic", "hy": "armenian", "eu": "basque", "ca": "catalan", "cs": "czech", "da": "danish",
    "nl": "dutch", "en": "english", "eo": "esperanto", "et": "estonian", "fi": "finnish", "fr": "french",
    "de": "german", "el": "greek", "hi": "hindi", "hu": "hungarian", "id": "indonesian", "ga": "irish",
    "it": "italian", "lt": "lithuanian", "ne": "nepali", "no": "norwegian", "nb": "norwegian",
    "fa": "persian", "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "st": "sesotho", "es": "spanish", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
    "uk": "ukrainian",
}  # fmt: skip
_UNSTEMMED_LATIN = {
    "af": "afrikaans", "sq": "albanian", "az": "azerbaijani", "bs": "bosnian", "hr": "croatian",
    "gl": "galician", "ha": "hausa", "is": "icelandic", "lv": "latvian", "ms": "malay", "mt": "maltese",
    "sk": "slovak", "sl": "slovenian", "so": "somali", "sw": "swahili", "tl": "tagalog", "uz": "uzbek",
    "vi": "vietnamese", "cy": "welsh", "yo": "yoruba", "zu": "zulu",
}  # fmt: skip
_UNSTEMMED_OTHER = {
    "am": "amharic", "be": "belarusian", "bn": "bengali", "bg": "bulgarian", "my": "burmese",
    "zh": "chinese", "ka": "georgian", "gu": "gujarati", "he": "hebrew", "ja": "japanese", "kn": "kannada",
    "kk": "kazakh", "km": "khmer", "ko": "korean", "ky": "kyrgyz", "lo": "lao", "mk": "macedonian",
    "ml": "malayalam", "mr": "marathi", "mn": "mongolian", "or": "odia", "ps": "pashto", "pa": "punjabi",
    "si": "sinhala", "tg": "tajik", "te": "telugu", "th": "thai", "ur": "urdu", "ug": "uyghur",
}  # fmt: skip
LANGUAGES = STEMMED | _UNSTEMMED_LATIN | _UNSTEMMED_OTHER | {"nn": "norwegian"}

# They are not written in Latin letters, so a word that is, is taken for English.
OTHER_SCRIPTS = frozenset(_UNSTEMMED_OTHER.values()) | {
    "arabic", "armenian", "greek", "hindi", "nepali", "persian", "russian", "tamil", "ukrainian", "yiddish",
}  # fmt: skip

# The stop word that may stand inside a concept, as in "angle of attack". Elsewhere it is "of".
CONNECTORS = {
    "catalan": "de", "dutch": "van", "french": "de", "german": "von", "italian": "di", "portuguese": "de",
    "romanian": "de", "spanish": "de",
}  # fmt: skip

# The words that join clauses, or the items of a list.
CONJUNCTIONS = {
    "catalan": "i o", "czech": "a nebo", "danish": "og eller", "dutch": "en of",
    "english": "and or nor but as than before after while when if because",

    "finnish": "ja tai", "french": "et ou", "german": "und oder", "hungarian": "es vagy", "italian": "e ed o",
    "norwegian": "og eller", "polish": "i lub oraz", "portuguese": "e ou", "romanian": "si sau",
    "russian": "и или", "spanish": "y e o u", "swedish": "och eller", "turkish": "ve veya",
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
    """The language with this English name or ISO 639-1 code, in any case. A region (`pt-BR`) is ignored.

    AUTOMATIC stands for itself.
    """
    key = name.strip().lower().replace("_", "-").partition("-")[0]
    language = LANGUAGES.get(key, key)
    if language not in (AUTOMATIC, *LANGUAGES.values()):
        known = ", ".join(sorted(set(LANGUAGES.values())))
        raise SemplexError(
            f"semplex knows no language {name!r}. Give {AUTOMATIC}, or one of these or its ISO code: {known}."
        )
    return language


def describe_language(language: str, recognised: bool, multilingual: bool) -> str:
    """For people, as in "German (recognised)"."""
    others = ", with text in other languages" if multilingual and language == DEFAULT_LANGUAGE else ""
    return f"{language.title()}{' (recognised)' if recognised else ''}{others}"
