"""British and American spellings of one word."""

import re
from collections.abc import Iterator
from functools import lru_cache

# Pieces of words. A leading ^ or a closing $ ties one to the word's start or end.
_OUR = """arb ard arm behavi cand clam col demean endeav fav ferv flav harb hon hum lab neighb od parl ranc
    rig rum savi sav splend succ tum val vap vig"""
_RE = "calib cent fib goit lit lust meag met mit och sab scept sepulch somb spect theat"
_PAIRS = """aemi=emi haem=hem anaesth=anesth aesthet=esthet aetiol=etiol archaeo=archeo caesar=cesar
    caesium=cesium faec=fec gynaec=gynec mediaev=mediev palaeo=paleo paed=ped coeliac=celiac foet=fet
    homoeo=homeo oedem=edem oesoph=esoph oestr=estr pnoea=pnea rrhoea=rrhea manoeuvre=maneuver
    manoeuvr=maneuver defenc=defens licenc=licens offenc=offens pretenc=pretens practis=practic
    analogue=analog catalogue=catalog catalogui=catalogi dialogue=dialog homologue=homolog
    aeroplane=airplane aerofoil=airfoil ageing=aging aluminium=aluminum artefact=artifact ^cosy=cozy
    doughnut=donut ^grey=gray jewellery=jewelry judgement=judgment ledgement=ledgment mould=mold
    moult=molt moustache=mustache plough=plow programme$=program programmes$=programs pyjama=pajama
    sceptic=skeptic skilful=skillful smoulder=smolder speciality=specialty sulph=sulf ^tyre$=tire
    ^tyres$=tires whisky=whiskey wilful=willful woollen=woolen yoghurt=yogurt ^maths$=math
    enrolment=enrollment fulfilment=fulfillment instalment=installment counsellor=counselor
    traveller=traveler modeller=modeler jeweller=jeweler marvellous=marvelous"""
_PREFIX = r"(^|^un|^dis|^mis|^re|^de|^multi|^water|^non)"
_UNIT = r"(^|kilo|centi|milli|micro|nano|epi|amphi|data|multi)"
_ENDING = r"(?=(?:e|es|ed|ing|er|ers|able|ation|ations|ational)$)"


def _rules() -> list[tuple[str, str]]:
    ours, res = "|".join(_OUR.split()), "|".join(_RE.split())
    return [
        (rf"(?<=\w{{3}})([iy])s{_ENDING}", r"\1z"),
        (rf"(?<=\w{{3}})([iy])z{_ENDING}", r"\1s"),
        (rf"{_PREFIX}({ours})our", r"\1\2or"),
        (rf"{_PREFIX}({ours})or", r"\1\2our"),
        (rf"{_UNIT}({res})r(?:(?=ed$|ing$)|e)", r"\1\2er"),
        (rf"{_UNIT}({res})er(?=s?$|[b-df-z])", r"\1\2re"),
        (rf"{_UNIT}({res})er(?=ed|ing)", r"\1\2r"),
    ]


def _swaps() -> Iterator[tuple[str, str]]:
    for pair in _PAIRS.split():
        british, american = pair.split("=")
        american = "^" * british.startswith("^") + american + "$" * british.endswith("$")
        yield from ((british, american), (american, british))


_RULES, _SWAPS = _rules(), list(_swaps())


@lru_cache(maxsize=10_000)
def other_spellings(word: str) -> set[str]:
    """Some are no words, and a collection will not have them."""
    spellings = {word}
    for pattern, replacement in _RULES:
        spellings |= {re.sub(pattern, replacement, one) for one in spellings}
    for old, new in _SWAPS:
        if old in f"^{word}$":
            spellings |= {f"^{one}$".replace(old, new).strip("^$") for one in spellings}
    return spellings - {word}
