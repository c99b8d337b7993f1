"""Reads what players are shown."""

import json
import re

import msgspec

from combatlog.application.queries import run_query
from combatlog.parser.requests import Query
from combatlog.ui.web.page import render_replay_page


def query_player_view(fight, query, at=None):
    view = fight.session.view.with_branch("main")
    return msgspec.to_builtins(run_query(view.at_action(at) if at else view, Query(query), for_players=True))


def get_player_story(fight):
    return [sentence for action in query_player_view(fight, "log")["actions"] for sentence in action["story"]]


def get_page_data(fight, gm=False, selection=None):
    page = b"".join(render_replay_page(fight.session.view, gm, "", selection)).decode()
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
