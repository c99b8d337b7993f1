"""A record has one encoding, however many entries it holds."""

import pytest

from combatlog.history.steps import Record, Ref, Rewritten
from combatlog.model.actions import Action
from combatlog.model.commands import Post
from combatlog.storage import hash_chain


@pytest.mark.parametrize("text", ["plain", "[\0]", '"entries":[]', "灯里\n"])
def test_a_large_record_is_encoded_like_a_small_one(text, monkeypatch):
    entries = (Action(1, text, (Post(1, "Aki", text),)), Ref(2, 1)) * hash_chain.LARGE_ENTRY_COUNT
    record = Record(3, "0" * 64, 0, Rewritten("amend", 1, text, entries, None, Ref(2), 2, branch=text))
    hashed = hash_chain.encode_record(record)
    assert hash_chain.decode_record(3, hashed.row) == hashed
    monkeypatch.setattr(hash_chain, "LARGE_ENTRY_COUNT", len(entries))
    assert hash_chain.encode_record(record) == hashed
