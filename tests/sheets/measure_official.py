"""Counts the official Log Horizon skills that compile with no manual text. The data is not bundled.

python tests/sheets/measure_official.py ENEMIES.json SKILLS.json CHARACTER.json
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

from combatlog.engine.registry import load_ruleset
from combatlog.exchange.sheets import parse_sheet_file
from combatlog.ui.cli.sheet import classify_skill

HOLDOUT_SEED = 13
CHARACTER_RANK = 30  # high enough for every 〔CR〕 clause to apply
RULES = load_ruleset("loghorizon")


def select_holdout(entries):
    indexes = random.Random(HOLDOUT_SEED).sample(range(len(entries)), len(entries) // 5)
    return [entries[index] for index in indexes]


def load_and_classify_skill(unit, skill):
    """Load `unit` with `skill` alone, and return whether it is whole, part or manual."""
    content = json.dumps(unit | {"skills": [skill]}).encode()
    return classify_skill(parse_sheet_file(content, "unit.json", RULES).sheets[0].skills[0])


def count_enemy_skills(enemies):
    return Counter(load_and_classify_skill(enemy, skill) for enemy in enemies for skill in enemy["skills"])


def count_pc_skills(skills, character):
    unit = character | {"items": [], "character_rank": CHARACTER_RANK}
    combat_skills = [skill for skill in skills if skill["type"] == "戦闘"]
    return Counter(
        load_and_classify_skill(unit, skill | {"skill_rank": skill["skill_max_rank"]}) for skill in combat_skills
    )


def print_counts(label, counts):
    print(f"{label}: {counts['whole'] / counts.total():.0%} whole of {counts.total()}: {dict(counts)}")


if __name__ == "__main__":
    enemies, skill_list, characters = (json.loads(Path(path).read_text("utf-8")) for path in sys.argv[1:])
    character = characters[0] if isinstance(characters, list) else characters
    print_counts("enemy skills", count_enemy_skills(enemies))
    print_counts("enemy skills, holdout", count_enemy_skills(select_holdout(enemies)))
    print_counts("PC combat skills", count_pc_skills(skill_list["skills"], character))
    print_counts("PC combat skills, holdout", count_pc_skills(select_holdout(skill_list["skills"]), character))
