"""A pytest plugin that prints, as JSON, which rules the passing tests are marked with and which they breach."""

import json

import pytest

from combatlog.engine.hearing import Hearing

coverage = {"marked": set(), "breached": set()}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    breached, report_breach = set(), Hearing.breach

    def record_breach(hearing, rule, *arguments, **keywords):
        breached.add(rule)
        report_breach(hearing, rule, *arguments, **keywords)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Hearing, "breach", record_breach)
        result = yield  # raises if the test fails or is skipped, and then nothing is counted
    game = next((game for game in ("frontline", "loghorizon", "freeform") if game in item.path.name), "")
    coverage["marked"] |= {f"{game}.{name}" for marker in item.iter_markers("rule") for name in marker.args}
    coverage["breached"] |= breached
    return result


def pytest_unconfigure():
    print(json.dumps(coverage, default=sorted))
