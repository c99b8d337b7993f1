"""Collect every output that is meant for players, as bytes."""

import msgspec
from msgspec.structs import replace

from combatlog.application.queries import PLAYER_QUERY_HANDLERS, run_query
from combatlog.parser.requests import Query
from combatlog.presentation.exports.markdown import format_transcript
from combatlog.presentation.exports.spreadsheet import encode_csv
from combatlog.presentation.reports import format_report
from combatlog.presentation.text.lines import render_lines
from combatlog.ui.web.page import render_replay_page
from projections.disputes import map_player_disputes
from projections.event_rows import iter_player_event_rows
from projections.players.seat import get_seat_battle
from projections.transcript import build_player_transcript


def collect_player_outputs(fight, evidence=False):
    """Evidence discloses a foe's dice and sums, so pass `evidence` only if those are the same in both fights."""
    view = fight.session.view.with_branch("main")
    outputs = {name: render_query(view, Query(name), for_players=True) for name in PLAYER_QUERY_HANDLERS}
    for gm_number, dispute in map_player_disputes(view).items() if evidence else ():
        outputs[f"evidence {dispute.dispute}"] = render_query(view, Query("evidence", (str(gm_number),)))
    seat = get_seat_battle(view)
    seat_units = [replace(unit, id=seat.unit_ids[unit.id]) for unit in seat.battle.units.values()]
    return outputs | {
        "page": b"".join(render_replay_page(view, False, "")),
        "markdown": "".join(format_transcript(view.rules, build_player_transcript(view, None))),
        "csv": encode_csv(iter_player_event_rows(view, None)),
        "seat": (seat_units, seat.battle.round, seat.battle.phase, seat.unit_ids.get(seat.battle.turn)),
    }


def render_query(view, query, for_players=False):
    data = run_query(view, query, for_players=for_players)
    return render_lines(format_report(view.rules, query.name, data, for_players=for_players)), msgspec.json.encode(data)
