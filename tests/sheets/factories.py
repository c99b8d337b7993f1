"""Invented characters, in the shapes that the official site and CCFOLIA use."""


def build_enemy_skill(function, **fields):
    defaults = {"timing": "メジャー", "role": "対決（5＋2D／回避）", "target": "単体", "range": "至近", "limit": None}
    return {"name": "一撃", "function": function, "tags": [], **defaults, **fields}


def build_enemy(*skills, **fields):
    return {
        "name": "沼の番人", "character_rank": 3, "strength": 4, "avoid": 2, "avoid_dice": 2, "resist": 9,
        "resist_dice": 0, "physical_defense": 7, "magic_defense": 4, "hit_point": 60, "hate": 3, "action": 5, "move": 2,
        "fate": 1, "tags": ["ギミック"], "skills": list(skills), **fields,
    }  # fmt: skip


def build_pc_skill(function, **fields):
    defaults = {
        "timing": "メジャー",
        "roll": "対決(命中/回避)",
        "target": "単体",
        "range": "武器",
        "cost": "－",
        "limit": "－",
    }
    return {"name": "一閃", "skill_rank": 2, "function": function, "tags": [], **defaults, **fields}


def build_character(*skills, **fields):
    return {
        "name": "ハル", "character_rank": 5, "max_hitpoint": 70, "effect": 2, "action": 6, "move": 3, "range": "2Sq",
        "heal_power": 4, "physical_attack": 11, "magic_attack": 8, "physical_defense": 9, "magic_defense": 5,
        "str_value": 3, "str_basic_value": 10, "abl_hit": "4+3D", "abl_avoid": "2+2D", "abl_resist": "1+2D",
        "hand1": None, "skills": list(skills), **fields,
    }  # fmt: skip


def build_clipboard(**fields):
    counters = [("HP", "41", 50), ("障壁", 6, 0), ("再生", 0, 0), ("ヘイト", 0, 0), ("因果力", 1, 3), ("矢", 12, 0)]
    data = {
        "name": "ナギ",
        "initiative": 8,
        "status": [{"label": label, "value": value, "max": maximum} for label, value, maximum in counters],
        "params": [
            {"label": "攻撃力", "value": "13"},
            {"label": "物防", "value": "７"},
            {"label": "DEX", "value": "3"},
        ],
        "commands": "3LH+{DEX}>=0 命中値\n2LH+5 回避値(ヘイトアンダー)\n2LH+3 回避値(ヘイトトップ)\nこんにちは",
    }
    return {"kind": "character", "data": data | fields}
