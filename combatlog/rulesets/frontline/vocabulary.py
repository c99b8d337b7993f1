"""The terms of frontline in Japanese and Korean."""

from combatlog.words import Words

WORDS: Words = {
    "lp": ("LP 生命点 ライフポイント", "LP 생명점 라이프포인트"),
    "strength": ("筋力 体力", "근력 체력"),
    "agility": ("機敏", "민첩 기민"),
    "intellect": ("知性 知力", "지성 지력"),
    "spirit": ("精神", "정신"),
    "front": ("前列 前列エリア 前衛", "전열"),
    "back": ("後列 後列エリア 後衛", "후열"),
    "safe": ("安全エリア 安全", "안전구역 안전"),
    "melee": ("近接 近接攻撃", "근접"),
    "ranged": ("射撃 射撃攻撃 遠隔", "사격"),
    "magic": ("魔法 魔法攻撃", "마법"),
    "sub": ("サブ サブアクション 副行動", "서브 서브액션 보조행동"),
    "main": ("メイン メインアクション 主行動", "메인 메인액션 주행동"),
    "deployment": ("隊列決定 配置", "배치"),
    "preparation": ("戦闘準備 準備", "전투준비 준비"),
    "team-turn": ("チームターン", "팀턴"),
    "prepare": ("準備 戦闘準備", "준비 전투준비"),
    "ambushed": ("不意打ち 奇襲", "기습"),
    "encircled": ("包囲 包囲状態", "포위"),
    "narrow": ("狭い場所 狭所 狭い", "좁은곳 협소"),
    "distant": ("離れた場所 遠距離", "원거리"),
    "no-escape": ("逃走不能 逃走不可", "도주불가"),
    "first-strike-tie": ("先攻同値", "선공동점"),
    "row-change": ("隊列変更", "대열변경"),
    "rescue-hp": ("救助HP", "구조HP"),
}
