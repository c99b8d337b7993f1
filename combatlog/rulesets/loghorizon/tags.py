"""The tags that an attack inherits from its user and from the weapon in use."""

from functools import lru_cache

from combatlog.engine.passives import get_passive_index
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit

ELEMENTS = frozenset(("fire", "cold", "lightning", "radiant", "poison", "mental"))
WEAPON_TYPES = frozenset(
    ("sword", "katana", "spear", "hammer-axe", "whip", "martial", "staff", "bow", "thrown", "instrument")
)
WEAPON_ATTACKS = frozenset(("weapon-attack", "melee", "shooting"))
# These describe an action, so a unit or a weapon that has one does not pass it on.
ACTION_TAGS = frozenset((*WEAPON_ATTACKS, "magic-attack", "special-attack", "movement", "prep"))


def build_attack_tags(
    unit: Unit, unit_tags: tuple[str, ...], skill: Skill, typed_tags: tuple[str, ...], target: Unit | None
) -> tuple[str, ...]:
    """Return the tags of the action, the weapon and the user, with one element and one weapon type among them."""
    tags = skill.tags
    if not skill.check and not any(effect.does in ("damage", "lose") for effect in skill.effects):
        return tags
    if not skill.name:
        tags += ("magic-attack" if skill.kind == "magic" else "weapon-attack",)
    uses_weapon = unit.skills and (skill.range == "weapon" or not WEAPON_ATTACKS.isdisjoint(tags))
    weapon = _find_weapon(unit, typed_tags, tags) if uses_weapon else None
    return _merge_tags(
        tags, weapon.tags if weapon else (), unit_tags, typed_tags, _get_weapon_mode(unit, weapon, target)
    )


@lru_cache(maxsize=512)
def _merge_tags(
    tags: tuple[str, ...],
    weapon_tags: tuple[str, ...],
    unit_tags: tuple[str, ...],
    typed_tags: tuple[str, ...],
    mode: tuple[str, ...],
) -> tuple[str, ...]:
    if not WEAPON_ATTACKS.isdisjoint(tags):
        tags += ("weapon-attack",) if "melee" in tags or "shooting" in tags else ("weapon-attack", *mode)
    tags += tuple([tag for tag in (*weapon_tags, *unit_tags) if tag not in ACTION_TAGS])
    for group, preferred in ((ELEMENTS, tags), (WEAPON_TYPES, (*weapon_tags, *tags))):
        if len(group.intersection(tags)) > 1:
            chosen = group.intersection(typed_tags) or {next(tag for tag in preferred if tag in group)}
            tags = tuple([tag for tag in tags if tag not in group or tag in chosen])
    return tuple(dict.fromkeys(tags))


def _find_weapon(unit: Unit, typed_tags: tuple[str, ...], tags: tuple[str, ...]) -> Skill | None:
    """Return the weapon that has a typed tag, or else one of `tags`, or else the first."""
    weapons = [item for item in get_passive_index(unit.skills).equipment if item.equipment == "weapon"]
    if len(weapons) < 2:
        return weapons[0] if weapons else None
    return max(
        weapons,
        key=lambda weapon: (not set(typed_tags).isdisjoint(weapon.tags), not set(tags).isdisjoint(weapon.tags)),
    )


def _get_weapon_mode(unit: Unit, weapon: Skill | None, target: Unit | None) -> tuple[str, ...]:
    """Return `melee` or `shooting` for a Weapon Attack that has neither, or nothing if the sheet does not tell."""
    if not weapon:
        return ("melee",) if unit.sheet.get("range") == 0 else ()
    is_thrown = "thrown" in weapon.tags and not (target and unit.position and target.position == unit.position)
    return ("shooting",) if is_thrown or "bow" in weapon.tags or "shooting" in weapon.tags else ("melee",)
