"""An option or argument that cannot have its effect is never passed over in silence."""

from tests.chat.factories import ChatMessage

CHAT = [ChatMessage("Akari", "hello"), ChatMessage("GM", "psst", tab="whispers")]


def test_a_misspelt_tab_is_refused_but_a_tab_that_every_room_has_may_be_empty(game):
    assert (
        "Did you mean whispers?" in game.run_command("import", game.write_export(CHAT), "--show-tab", "wispers").stderr
    )
    assert not game.path.exists()
    assert game.import_chat(CHAT, "--show-tab", "情報")["hidden"] == 1


def test_options_for_messages_that_the_log_has_say_how_to_apply_them(game):
    game.import_chat(CHAT)
    assert "`undo` the import" in game.run_command("import", game.write_export(CHAT), "--show-tab", "whispers").stdout


def test_a_log_given_as_the_source_shows_the_order_of_the_arguments(game, cli):
    game.import_chat(CHAT)
    assert "import LOG SOURCE" in cli("import", game.write_export(CHAT), game.path).stderr


def test_a_whole_log_cannot_go_into_a_what_if(game, cli):
    game.import_chat(CHAT)
    game.run_command("export", "--gm", "-o", export := game.directory / "whole.jsonl")
    assert cli("import", copy := game.directory / "copy.combatlog", export, "--branch", "flee").exit_code == 2
    assert not copy.exists()
