"""What sort of gun, or gun skill, a name speaks of, in the languages of Foundry's CoC7 system."""

# ruff: noqa: RUF001  The Cyrillic is meant.

import re
import unicodedata
from functools import lru_cache
from typing import Literal

Sort = Literal["handgun", "rifle", "shotgun", "machine gun", "submachine gun"]


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile("|".join(map(unaccented, words)))


# In the order tried, since many languages call a machine gun a machine rifle or a machine pistol.
_SORTS: dict[Sort, re.Pattern[str]] = {
    "submachine gun": _any_of(
        r"sub.?machine|\bsmg\b|machine.?pistol|maschinen.?pistole|pistolets?.mitrailleur|mitraillette",
        r"subfusil|submetralh|\bmitra\b|pistol\w*.mitragl|pistolet\w*.maszyn|samopal|\bk.?pist\b",
        r"kulsprutepistol|maskinpistol|пистолет.пулем|пістолет.кулем|автомат\b",
        "サブマシンガン|短機関銃|冲锋枪|衝鋒槍|기관단총",
    ),
    "machine gun": _any_of(
        "machine.?gun|gatling|maschinengewehr|mitraill|ametrallad|metralhad|mitragliat|maszynow|kulomet",
        r"\bmg\b|kulsprut|maskingevär|пулемёт|кулемет|マシンガン|機関銃|机枪|機槍|机关枪|機關槍|기관총",
    ),
    "rifle": _any_of(
        r"\brifles?\b|carbine|\blong ?(gun|arm)|(?<!schrot)gewehr|büchse|langwaffe|[ck]arabin",
        r"\bfusil(?!s? (de chasse|à pompe))|\bfucil(?!. (a pompa|da caccia))|\bfuzil",
        "(?<!hagel)gevär|armas? (larga|longa)|armes? d.épaule|broń długa|puška|pušky|dlouh. zbra",
        r"винт(овк|\.)|карабин|гвинтівк|карабін|\br/s\b|步/霰",
        "ライフル|小銃|步枪|步槍|来复枪|卡宾枪|卡賓槍|라이플|소총|라/산",
    ),
    "shotgun": _any_of(
        r"shot.?gun|scatter.?gun|flinte|schrot|\bfusil|\bfucil|doppietta|escopeta|espingarda|strzelb|śrut",
        "brokovnic|hagel|дробовик|ружь|рушниц|ショットガン|散弾銃|霰弹|霰彈|散弹|散彈|산탄|샷건",
    ),
    "handgun": _any_of(
        r"hand.?gun|\bpistol|re[vw]ol[vw]er|rivoltell|faustfeuer|handfeuer|kurzwaffe|armes? de poing",
        "arm(as?|i) (cort|curt)|broń krótka|krátk. (střeln. )?zbra|ruční zbra",
        "armas? de mão|enhandsvapen|handeldvapen",
        "пистолет|пістолет|револьвер|拳銃|ハンドガン|リボルバー|리볼버|手枪|手槍|左轮|左輪|권총",
    ),
}
# A gun may go by no more than its maker, its bore or its calibre.
_MODELS: dict[Sort, re.Pattern[str]] = {
    "submachine gun": _any_of("thompson|tommy gun"),
    "machine gun": _any_of(r"\b(maxim|vickers|lewis gun)\b"),
    "shotgun": _any_of(
        r"gauge|\b(10|12|16|20).?(ga?|bore)\b|\.410|coach gun|saw(n|ed).off|both barrels|blunderbuss|greener"
    ),
    "rifle": _any_of(
        r"winchester|\b(henry|sharps|spencer|springfield|marlin|hawken|enfield)\b|musket|mare.?s leg",
        r"(buffalo|elephant) gun|(bolt|lever).action|\.30\b|\.303|\.45-70|repeater|garand|big fifty",
    ),
    "handgun": _any_of(
        r"\bcolt\b|peacemaker|derr?inger|six.?(gun|shooter)|schofield|remington|wesson|s&w|le ?mat\b|luger",
        r"webley|beretta|pepper.?box|\bautomatic\b|\d\d auto|(?<!\d)\.\d\d|\d ?mm\b|buntline|magnum",
        r"glock|mauser|browning|flintlock|\bgun$",
    ),
}
_NO_GUN = _any_of(
    r"whip|\bbutt\b|bayonet|\bclub\b|gunsmith|repair|\bcraft\b|kni[fv]e|sabre|saber|brawl|spear|tomahawk",
    r"throw|werfen|lancer|lanzar|dynamit|dinamit|grenade|granat|molotov|taser|flammen|artiller",
    r"\b(cross|long)?bows?\b|bogen|armbrust|\barco?s?\b|\bluk\b|łuk|båge|\bлук\b|弓|활",
)


@lru_cache(maxsize=4096)
def skill_sort(name: str) -> Sort | None:
    """Of a general skill, such as "Firearms (Rifle/Shotgun)", but not of one named after a single gun."""
    words = unaccented(name[:100])
    speciality = re.split("[(:]", words, maxsplit=1)[-1]
    if _NO_GUN.search(words) or re.search(r"\d", words):
        return None
    return _first(_SORTS, speciality) or _first(_SORTS, words)


def covers_shotguns(name: str) -> bool:
    words = unaccented(name[:100])
    return skill_sort(name) == "shotgun" or (skill_sort(name) == "rifle" and "/" in words)


def gun_sort(name: str) -> Sort | None:
    """Of a weapon, or None if nothing in its name says that it is a gun."""
    words = unaccented(name[:100])
    if is_no_gun(name):
        return None
    named, model = _first(_SORTS, words), _first(_MODELS, words)
    return "shotgun" if model == "shotgun" and named in (None, "rifle") else named or model


def is_no_gun(name: str) -> bool:
    """A knife or a bow, or a gun used as a club. "Rifle with bayonet" is still a rifle."""
    return bool(_NO_GUN.search(re.split(r"\bwith\b|w/", unaccented(name[:100]))[0]))


def _first(sorts: dict[Sort, re.Pattern[str]], words: str) -> Sort | None:
    return next((sort for sort, pattern in sorts.items() if pattern.search(words)), None)
