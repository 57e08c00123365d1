"""What books and spreadsheets call a character's numbers, in the languages of Foundry's CoC7 system."""

# ruff: noqa: RUF001  The Cyrillic is meant.

# By a sheet's key. English words may be in any letter case, and the others only as they are here.
ENGLISH = {
    "dex": "dex|dexterity",
    "siz": "siz",
    "con": "con|constitution",
    "hp": "hp|hit points",
    "sanity": "sanity points|sanity|san",
    "luck": "luck",
    "armour": "armour|armor",
}
OTHERS = {
    "dex": "GE|DES|ZR|OBR|SMI|ЛВК|СПР|敏捷|민첩성|민첩",
    "siz": "Size|GR|TAI|TAM|TAG|BC|VEL|STO|ТЕЛ|РОЗ|體型|体型|크기",
    "con": "KON|KO|COS|ODL|FYS|ВЫН|СТА|體質|体质|건강",
    "hp": "TP|Trefferpunkte|PV|PW|PF|KP|ПЗ|ОЗ|耐久力|生命值|체력",
    "sanity": "Geistige Stabilität|COR|Cordura|Santé mentale|Poczytalność|Sanità|Рассудок"
    "|Глузд|ГЗД|正気度|理智|이성",
    "luck": "Glück|Chance|Suerte|Sorte|Fortuna|Szczęście|Удача|Талан|幸運|幸运",
    "armour": "Panzerung|Armure|Armadura|Armatura|Pancerz|Броня|護甲|护甲|装甲",
}
DAMAGE = "damage|dmg|dam|schaden|dommages|dommage|dégâts|daño|danno|danni|dano|obrażenia|skada|zranění|урон"
DAMAGE += "|пошкодження|ダメージ|傷害|伤害|피해"
RANGE = "range|reichweite|portée|alcance|gittata|zasięg|räckvidd|dostřel|дальность|дальність|射程"
