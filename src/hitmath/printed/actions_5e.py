"""Fifth edition actions, in the 2014 and the 2024 wording."""

from hitmath.errors import HitmathError
from hitmath.model.words import SAVE_SPELLINGS, Vocabulary
from hitmath.printed.amounts_5e import Amount, find_amounts, joined
from hitmath.printed.wording import one_of, pattern

_ABILITY = one_of(SAVE_SPELLINGS)
_ATTACK = pattern(r"(melee|ranged)(?:~or~ranged)?~(?:(weapon|spell)~)?attack(?:~roll)?~?:?~?([-+]~?\d{1,9})")
_SAVE = pattern(rf"DC~(\d{{1,9}})~({_ABILITY})~sav|({_ABILITY})~saving~throw~?:~DC~(\d{{1,9}})")


def translate(text: str, words: Vocabulary) -> str | None:
    attack, save = _ATTACK.search(text), _SAVE.search(text)
    if not attack and not (save and ("saving throw" in text.lower() or " a DC" in text)):
        return None
    amounts: list[Amount] = []
    for amount in find_amounts(text, words):
        if amounts and (both := joined(text, amounts[-1], amount)):
            amounts[-1] = both
        else:
            amounts.append(amount)
    if not amounts:
        raise HitmathError("This action has no damage that hitmath can read.")
    main, *rest = amounts
    notes = [f'unread "Further damage: {amount}."' for amount in rest]
    if attack:
        tags = [tag.lower() for tag in attack.group(1, 2) if tag]
        return ", ".join([f"{attack[3]} to hit", str(main), *tags, *notes])
    assert save
    ability = SAVE_SPELLINGS[(save[2] or save[3]).lower()]
    return ", ".join([f"DC {save[1] or save[4]} {ability}{' half' * ('half' in text.lower())}", str(main), *notes])
