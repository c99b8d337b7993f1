// The GM's menu: commands for the whole table, and the settings of the game and of this battle.
/** @import {Setting, TableMenu} from "#types" */
import { renderButton } from "#buttons";
import { tr } from "#config";
import { callServer } from "#connection";
import { closeDialog, openDialog } from "#dialog";
import { createButton, createField, createSelect, createTextInput, html } from "#dom";
import { reportCallError } from "#live";
import { openSimulation } from "#simulation";
import { submitClick } from "#submissions";

/** @param {Setting} setting */
function renderSetting({ kind, field: { name, label, value, values } }) {
  const control = values.length ? createSelect(values, value) : createTextInput({ value });
  control.onchange = async () => {
    if (await submitClick({ type: "setting", kind, name, value: control.value })) closeDialog();
    else control.value = value;
  };
  return createField(label, control);
}

export async function openTableMenu() {
  /** @type {TableMenu | undefined} */
  const menu = await callServer({ type: "menu" }).catch(reportCallError);
  if (!menu) return;
  const buttons = menu.buttons.map((button) => renderButton(button));
  const sections = Object.entries({ field: tr("Conditions of this battle"), option: tr("Table settings") });
  openDialog(tr("Table"), [
    html(
      "div",
      "buttons menu",
      createButton(tr("Who would win?"), () => openSimulation()),
      buttons,
    ),
    sections.map(([kind, title]) => {
      const fields = menu.settings.filter((setting) => setting.kind === kind).map(renderSetting);
      return fields.length > 0 && [html("h3", "eyebrow", title), html("div", "inline-form settings", fields)];
    }),
  ]);
}
