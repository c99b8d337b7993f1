"""Hypothesis strategies for the lines of a small fight, legal or not."""

from hypothesis import strategies as st

NAMES = ("Aki", "Bo", "Ogre", "Imp")
unit_names, amounts = st.sampled_from(NAMES), st.integers(1, 12)


def build_opening_lines(rules, hp):
    sheets = {
        "frontline": "armor=1 strength=2 agility=1 intellect=1 power=2d6",
        "loghorizon": "pdef=1 attack=3 accuracy=2d6+2 evasion=2d6 multiplier=1",
        "freeform": "armor=1 accuracy=1d20 evasion=1d12 power=1d8",
    }
    joins = [
        f"{'pc' if index < 2 else 'foe'} {name} {hp} {sheets[rules]}"
        + f" initiative={7 - index}" * (rules != "frontline")
        for index, name in enumerate(NAMES)
    ]
    return ["; ".join(joins), "start first=pc" if rules == "frontline" else "start"]


def _format_line(pattern, *parts):
    return st.tuples(*parts).map(lambda values: pattern.format(*values))


hp_changes = _format_line("{} {} {}", st.sampled_from(("damage", "lose", "heal")), unit_names, amounts)
typed_lines = st.one_of(
    _format_line("{} attack {} hit={} evade={} damage={}", unit_names, unit_names, amounts, amounts, amounts),
    hp_changes,
    _format_line(
        "status {} +{}:{}~{}", unit_names, st.sampled_from(("poison", "decay", "barrier")), amounts, st.integers(1, 2)
    ),
    _format_line("{} done", unit_names),
    st.just("next"),
)
rolled_lines = st.one_of(
    typed_lines,
    _format_line("{} attack {}", unit_names, unit_names),
    _format_line("{} react Guard {} reduce=1d6", unit_names, unit_names),
    st.just("roll 3d6"),
)
games = st.sampled_from(("frontline", "loghorizon", "freeform"))
