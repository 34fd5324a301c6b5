"""Function words. They keep their positions, but add no length and seldom score."""

from semplex.indexer.text.languages import DEFAULT_LANGUAGE, STEMMED

ENGLISH = frozenset(
    """
    a an the this that these those each every either neither some any no all both few many much more most
    less least several such other others another own same enough

    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves ones anybody anyone anything
    everybody everyone everything nobody none nothing somebody someone something

    what which who whom whose when where why how whatever whichever whoever whenever wherever whether

    am is are was were be been being have has had having do does did doing done can cannot could may
    might must shall should will would ought become becomes became becoming seem seems seemed get gets got

    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll
    it's it'll they're they've they'd they'll that's there's here's what's who's where's when's why's how's
    let's isn't aren't wasn't weren't hasn't haven't hadn't doesn't don't didn't can't couldn't mustn't
    shan't shouldn't won't wouldn't

    about above across after against along amid among amongst around as at before behind below beneath
    beside besides between beyond by despite down during except for from in into of off on onto out over
    per since through throughout till to toward towards under until unto up upon versus via vs with within
    without

    and or nor but so yet if unless because although though while whilst whereas than then thus hence
    therefore however moreover furthermore nevertheless nonetheless otherwise meanwhile namely thereby
    therein thereof thereafter whereby wherein herein hereby

    not only also too very just even still already again ever never always often sometimes now once here
    there somewhere anywhere everywhere nowhere elsewhere somehow anyway else almost quite rather perhaps
    indeed instead further mostly really together well please etc eg ie
    """.split()  # noqa: SIM905
)

# Stop words, here or in another language, that are something else in capitals. The operators are never.
ALSO_ACRONYMS = {word for word in ENGLISH if 2 <= len(word) <= 5 and word.isalpha()} - {
    "and",
    "or",
    "not",
    "the",
}
ALSO_ACRONYMS |= {
    "ai",
    "ces",
    "das",
    "der",
    "des",
    "era",
    "es",
    "est",
    "eu",
    "mit",
    "os",
    "sa",
    "se",
    "un",
    "uno",
}

# The library's lists also hold words that people search for.
CONTENT_WORDS = {
    "french": """amp aura avions bon chose choses dire droite début essai force grande haut mine mot nom
        nommé nommée nommés nouveau nouveaux or parole passé personne personnes pièce plein point sujet
        valeur voie état""",
    "italian": """buono colla colle collo comprare consecutivi consecutivo doppio fine gente grande lavoro
        lungo nome nuovi nuovo persone promesso rispetto stati stato triplo""",
    "portuguese": """caminho cara comprido corrente desligado direita estado fim horas iniciar inicio ligado
        maioria nome novo povo tempo tipo trabalhar trabalho valor verdade""",
    "russian": """важная важное важные важный времени время год года году дел день жизнь имя лет люди мира
        миллионов начала процентов суть человек""",
    "spanish": """cabo cuenta ejemplo emplear empleo estado estados fin fuerza grandes lado largo lugar mayor
        modo momento nueva nuevo pasado poder tiempo total trabaja trabajan trabajar trabajo uso valor verdad
        vía""",
    "ukrainian": """важлива важливе важливий важливі відсотків день життя ім'я люди людина миру мільйонів рік
        років року році суть справ час часу""",
}

# What the library's lists lack. Chinese has only characters that are nearly always particles or ask.
ADDED = {
    "german": """wurde wurden worden sei seien wäre wären hätte hätten konnte konnten könnten sollten mussten
        wem wen wessen wieviel wieviele viele vielen wodurch wofür wogegen womit wonach woran worauf woraus
        worin worüber worum wovon wozu inwiefern inwieweit beim ans aufs deren denen dabei dafür dagegen
        danach daran darauf daraus darin darüber davon""",
    "chinese": "的 了 是 吗 嗎 呢 吧 什 么 麼 哪 谁 誰 怎 啥",
}

# Pairs of characters that ask, or come from cutting through a word that does. Documents seldom have them,
# so they would weigh most in a question.
ASKING_PAIRS = {
    "chinese": r".?[什么麼哪谁誰怎啥吗嗎呢].?|多少|多久|如何|为何|為何|何时|何時|何处|何處|何种|何種|是否"
}


def stop_list(language: str, with_added: bool = True) -> frozenset[str]:
    """The stop words as they are written, not yet folded. Some languages have none."""
    if language == DEFAULT_LANGUAGE:
        return ENGLISH
    added = frozenset(ADDED.get(language, "").split() if with_added else ())
    if language not in STEMMED.values():  # the library's lists for these are full of content words
        return added
    from stop_words import safe_get_stop_words

    return added | (set(safe_get_stop_words(language)) - set(CONTENT_WORDS.get(language, "").split()))
