"""Sizes past which input is refused. All are far above real play."""

MAX_LINE_LENGTH = 10_000
MAX_NAME_LENGTH = 100
MAX_NUMBER = 10**9
MAX_UNITS = 500
MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_FORMULA_LENGTH = 500
MAX_NESTING_DEPTH = 20
MAX_SCRIPT_BYTES = 20_000_000
MAX_SEAT_TEXT_LENGTH = 500  # of a player's declaration or objection
MAX_OPEN_OBJECTIONS = 10  # of one seat
