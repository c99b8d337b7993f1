"""`roll` and `rules`, which need no log."""

from random import SystemRandom

import click
from msgspec.structs import asdict

from combatlog.engine.registry import list_ruleset_names, load_ruleset
from combatlog.errors import Refused
from combatlog.i18n import N_, tr, trn
from combatlog.model.formula_parser import expand_d66, normalize_operators, parse_formula
from combatlog.parser.literals import parse_integer
from combatlog.parser.scanner import Token
from combatlog.presentation.text.lines import make_line
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, with_output
from projections.formatting import format_faces
lazy from combatlog.application.queries.rules import find_rules
lazy from combatlog.presentation.reports.lists import format_rules


@click.command(
    "roll",
    help=N_("Roll dice, in BCDice's notation."),
    epilog=format_examples('roll "2d6+3>=10"', "roll 3LH+4 --faces 6,6,1"),
    context_settings={"ignore_unknown_options": True},
)
@click.argument("expr", nargs=-1, required=True)
@click.option("--faces", "faces_text", metavar="5,1,1", help=N_("The faces of real dice, in the order of the formula."))
@with_output
def roll_dice(output: Output, expr: tuple[str, ...], faces_text: str | None) -> None:
    formula = parse_formula(expand_d66(" ".join(expr)))
    if faces_text is None:
        faces = [SystemRandom().randint(1, sides) for sides in formula.sides]
    else:
        words = normalize_operators(faces_text).strip("[] ").replace(",", " ").split()
        faces = [parse_integer(Token(word, 0)) for word in words]
        if not formula.accepts_faces(faces):
            message = trn(
                "{faces} is not a face of {formula}, which throws {count} die.",
                "{faces} are not faces of {formula}, which throws {count} dice.",
                len(formula.sides),
                faces=faces_text,
                formula=formula.text,
            )
            raise Refused(message)
    result = formula.compute_result(faces)
    verdicts = (
        tr("critical") if result.critical else tr("fumble") if result.fumble else "",
        "" if result.success is None else tr("success") if result.success else tr("failure"),
    )
    total = make_line(f"{formula.text} {format_faces(faces)} = ", ("bold", str(result.total)))
    data = {"formula": formula.text, "faces": faces, **asdict(result)}
    output.print_result(data, make_line(total, " ", " ".join(filter(None, verdicts))))


@click.command(
    "rules",
    help=N_("Look up a rule, with its origin."),
    epilog=format_examples("rules frontline.melee-reach", "rules loghorizon"),
)
@click.argument("rule_id", metavar="[ID]", default="")
@with_output
def show_rules(output: Output, rule_id: str) -> None:
    data = find_rules([load_ruleset(name) for name in list_ruleset_names()], rule_id)
    output.print_result(data, *format_rules(data["rules"]))
