"""Build hook that generates the package data. Run this file after editing a `.po` file or a sample."""

import shutil
from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent


def compile_catalogues() -> None:
    for path in ROOT.glob("combatlog/locale/*/combatlog.po"):
        with path.open("rb") as source, path.with_suffix(".mo").open("wb") as output:
            write_mo(output, read_po(source, abort_invalid=True))


def build_package_data() -> None:
    compile_catalogues()
    shutil.rmtree(ROOT / "combatlog/samples", ignore_errors=True)
    shutil.copytree(ROOT / "samples", ROOT / "combatlog/samples")


class PackageDataHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_package_data()


if __name__ == "__main__":
    build_package_data()
