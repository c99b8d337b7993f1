// The entry point of a player's page: their PC's actions and sheet, their declaration, and objections.
/** @import {DeclarationView} from "#types" */
import { initializeActionForm } from "#action_form";
import { pressButton, renderButton } from "#buttons";
import { composerHooks, initializeComposer } from "#composer";
import { formatActionNumber, tr } from "#config";
import { onCursorChange } from "#cursor";
import { createIconButton, getElement, html, replaceContent } from "#dom";
import { initializeDragging } from "#drag";
import { explainAction, explanationHooks } from "#explanation";
import { store } from "#frame_store";
import { initializeLivePage, table } from "#live";
import { logHooks } from "#log";
import { reportHooks } from "#reports";
import { initializeViewer } from "#viewer";

/** @param {DeclarationView} declaration */
function renderDeclaration({ text, status, reason }) {
  const isPending = status === "pending";
  return html(
    "li",
    {},
    html("span", `chip ${isPending ? "warn" : "bad"}`, isPending ? tr("waiting for the GM") : tr("declined")),
    html("div", "story", html("p", {}, text), reason && html("p", "dim", reason)),
    isPending && renderButton({ label: tr("Withdraw"), request: { type: "withdraw" } }, { "data-key": "withdraw" }),
  );
}

/** @param {number} index */
function renderActionButtons(index) {
  const { action } = store.frames[index];
  const objection = { request: { type: "dispute", action }, prompt: tr("What do you think is wrong?"), field: "claim" };
  return [
    renderButton({ label: tr("Object…"), ...objection }, { class: "primary" }),
    renderButton({ label: tr("Evidence"), query: ["evidence", String(action)] }),
  ];
}

initializeViewer();
initializeLivePage();
initializeActionForm(({ key }) => key === table.controls.actor);
initializeDragging((key) => key === table.controls.actor, false);
composerHooks.confirmLabel = tr("Declare");
composerHooks.renderActorButtons = () =>
  renderButton({ label: tr("My sheet"), query: ["sheet"] }, { class: "link", "data-key": "sheet" });
initializeComposer();
reportHooks.pressButton = pressButton;
explanationHooks.renderButtons = renderActionButtons;
logHooks.renderButtons = (index) => {
  const label = tr("More for {action}", { action: formatActionNumber(store.frames[index].action) });
  return createIconButton("more", label, () => explainAction(index));
};
onCursorChange(() => replaceContent(getElement("inbox"), table.controls.declarations.map(renderDeclaration)));
