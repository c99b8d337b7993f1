"""The first recorded version of each action, from which the pages mark amended and inserted actions."""

from msgspec import Struct

from combatlog.history.branch_view import BranchView
from combatlog.history.steps import Rewritten, get_entries
from combatlog.model.actions import Action


class RevisionIndex(Struct):
    inserted_numbers: set[int] = set()
    originals: dict[int, Action] = {}
    version: int = 0

    def index_new_records(self, view: BranchView) -> None:
        for version in range(self.version + 1, view.timeline.version + 1):
            step = view.tree.store.get_record(version).step
            if type(step) is Rewritten and step.verb == "insert":
                self.inserted_numbers.add(step.subject)
            for entry in get_entries(step):
                if type(entry) is Action:
                    self.originals.setdefault(entry.number, entry)
        self.version = view.timeline.version

    def find_original(self, action: Action) -> Action | None:
        """Return the first version of `action` if its text was different."""
        original = self.originals[action.number]
        return original if original.text != action.text else None
