from tests.rules.conftest import fight, freeform, frontline, loghorizon, pytest_configure  # noqa: F401
