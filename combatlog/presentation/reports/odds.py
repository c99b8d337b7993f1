"""The `odds` report."""

from combatlog.i18n import tr
from combatlog.presentation.text.lines import Line, align_columns, make_bar, make_line
from projections.odds import Odds, TargetOdds

BIN_COUNT = 12


def format_odds(odds: Odds) -> list[Line]:
    lines = []
    for target in odds.targets:
        hit, down, mean = f"{target.hit:.1%}", f"{target.down:.1%}", f"{target.mean:.1f}"
        summary = tr("hit {hit}, down {down}, {mean} damage on average", hit=hit, down=down, mean=mean)
        lines += [make_line(("bold", target.name), " ", summary), *_format_histogram(target)]
    sampled = tr("From {count} samples: within one point, 19 times in 20.", count=odds.samples)
    return [*lines, make_line(("dim", tr("Exact.") if odds.exact else sampled))]


def _format_histogram(target: TargetOdds) -> list[Line]:
    """Group the non-zero amounts into at most `BIN_COUNT` bins. Zero damage has its own bin."""
    amounts = [amount for amount in target.damage if amount] or [0]
    bin_size = (amounts[-1] - amounts[0]) // BIN_COUNT + 1
    bins: dict[str, float] = {}
    for amount, chance in target.damage.items():
        low = amount - (amount - amounts[0]) % bin_size
        label = f"{low}–{min(low + bin_size - 1, amounts[-1])}" if amount and bin_size > 1 else str(amount)
        bins[label] = bins.get(label, 0) + chance
    max_chance = max(bins.values())
    return align_columns(
        [[label, f"{chance:6.1%}", make_bar(chance / max_chance, 30, "good")[:1]] for label, chance in bins.items()],
        indent="  ",
    )
