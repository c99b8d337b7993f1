"""The last public values of counters that changed in a hidden tab of an imported chat."""

from msgspec import Struct
from msgspec.structs import replace

from combatlog.model import events as e
from combatlog.model.sheets import Status
from combatlog.model.state import Condition, Unit


class HiddenValues(Struct, frozen=True):
    """Overrides for one unit. Each lasts until the same counter changes in public."""

    pools: dict[str, int | None] = {}  # None for a pool that players have never seen
    statuses: dict[str, tuple[Status, ...]] = {}
    condition: Condition | None = None  # overridden together with HP
    maxima: dict[str, int] | None = None  # overridden together with statuses, which can lower a maximum

    def mask_unit(self, unit: Unit) -> Unit:
        return replace(
            unit,
            pools={pool: value for pool, value in {**unit.pools, **self.pools}.items() if value is not None},
            statuses=sum(self.statuses.values(), tuple(s for s in unit.statuses if s.name not in self.statuses)),
            condition=self.condition or unit.condition,
            maxima=unit.maxima if self.maxima is None else self.maxima,
        )

    def apply_event(self, unit: Unit, event: e.Event) -> HiddenValues:
        """Return the overrides after `event`, given `unit` as it was before it."""
        masked, is_secret = self.mask_unit(unit), getattr(event, "secret", False)
        if isinstance(event, e.PoolChanged | e.Damaged | e.Healed):
            pool = getattr(event, "pool", "hp")
            pools = {key: value for key, value in self.pools.items() if key != pool}
            if is_secret:
                pools[pool] = masked.pools.get(pool)
            condition = self.condition if pool != "hp" else masked.condition if is_secret else None
            return replace(self, pools=pools, condition=condition)
        if isinstance(event, e.StatusChanged) and (status := event.after or event.before):
            statuses = {name: held for name, held in self.statuses.items() if name != status.name}
            if is_secret:
                statuses[status.name] = tuple(held for held in masked.statuses if held.name == status.name)
            return replace(self, statuses=statuses, maxima=masked.maxima if statuses else None)
        return self
