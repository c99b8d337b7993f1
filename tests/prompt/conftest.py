import pytest

from tests.prompt.driver import PromptDriver


@pytest.fixture
def open_prompt():
    """`open_prompt(table)` opens the prompt on that table's log."""
    drivers = []

    def create_driver(table, **options):
        drivers.append(PromptDriver(table.session, **options))
        return drivers[-1]

    yield create_driver
    for driver in drivers:
        driver.close()


@pytest.fixture
def fight(table):
    """Three actions, so the next is #4."""
    return table("frontline", "pc Aki 20 armor=2; pc Mei 12 at=back\nfoe Goblin*2 10 armor=1\nstart first=pc")
