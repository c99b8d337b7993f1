"""Pays for a declared action or reaction."""

from msgspec.structs import replace

from combatlog.engine.draft import Draft
from combatlog.model.events import Declared, Reacted, StockChanged
from combatlog.model.sheets import Skill


def pay_for_skill(draft: Draft, declaration: Declared | Reacted, skill: Skill) -> None:
    """Pay the costs in `declaration`, and use up an item."""
    if declaration.cost_pool:
        draft.add_to_pool(declaration.unit, declaration.cost_pool, -declaration.cost)
        declaration = replace(declaration, cost=0)
    draft.rules.pay_costs(draft, declaration, skill)
    if skill.stock:
        draft.emit(StockChanged(declaration.unit, skill.name, skill.stock, skill.stock - 1))
