import shutil
import tempfile
from pathlib import Path

import pytest

from benchmarks.campaign import generate_log
from tests.storage.logs import OPENING


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    path = tmp_path_factory.mktemp("campaign") / "campaign.combatlog"
    generate_log(path, "frontline", 200, seed=3)
    return path


@pytest.fixture
def campaign(generated, tmp_path):
    """A log of about 200 actions, with checkpoints, undos and corrections."""
    return shutil.copy(generated, tmp_path / "campaign.combatlog")


@pytest.fixture
def fight(table):
    return table("frontline", OPENING)


@pytest.fixture
def shared_directory():
    """A directory that any user can access, which `tmp_path` is not."""
    with tempfile.TemporaryDirectory() as directory:
        yield Path(directory)
