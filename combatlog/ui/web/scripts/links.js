// The dialog with each player's link and its QR code.
/** @import {Links} from "#types" */
import { tr } from "#config";
import { callServer } from "#connection";
import { copyText, openDialog } from "#dialog";
import { createButton, createField, createSelect, html } from "#dom";
import { reportCallError } from "#live";
import { submitClick } from "#submissions";

/** @param {Links["links"][number]} link @param {string} origin */
function renderLink({ seat, name, url, qr_code, page_count }, origin) {
  const revokeLink = async () => (await submitClick({ type: "revoke", seat })) && openLinks(origin);
  return html(
    "li",
    "panel",
    html("h3", {}, html("bdi", {}, name), " ", page_count > 0 && html("span", "chip good", tr("connected"))),
    html("img", { src: qr_code, alt: tr("QR code of the link for {name}", { name }) }),
    html(
      "div",
      "buttons",
      html("a", { href: url, target: "_blank", rel: "noreferrer" }, tr("Open")),
      createButton(tr("Copy"), () => copyText(url), { class: "link" }),
      createButton(tr("Revoke"), revokeLink, { class: "link", title: tr("Stop this link, and make a new one.") }),
    ),
  );
}

/** @param {string} [origin] The address of the table that the links use. @param {boolean} [opensNetwork] */
export async function openLinks(origin = "", opensNetwork = false) {
  /** @type {Links | undefined} */
  const view = await callServer({ type: "links", origin, opens_network: opensNetwork }).catch(reportCallError);
  if (!view) return;
  const origins = createSelect(
    view.origins.map((each) => [each, each]),
    view.origin,
  );
  origins.onchange = () => openLinks(origins.value);
  const automatic = html("input", { type: "checkbox", checked: view.accepts_legal });
  automatic.onchange = async () => {
    const options = { declarations: automatic.checked ? "auto" : "ask" };
    if (!(await submitClick({ type: "record", commands: [{ type: "option", options }] }))) openLinks(view.origin);
  };
  const networkButton = createButton(tr("Allow phones on this network"), () => openLinks("", true), {
    class: "primary",
  });
  const items = view.links.map((link) => renderLink(link, view.origin));
  const content = [
    view.is_private && html("p", "callout", tr("Only this computer can open these links now."), " ", networkButton),
    html("p", "note", tr("Each player scans the code of their own PC. Whoever has a link can act for that PC.")),
    view.origins.length > 1 && createField(tr("Address"), origins),
    html("ul", "links", items),
    html("label", "check", automatic, tr("Play legal declarations at once, without asking me")),
  ];
  openDialog(tr("Players' links"), content, "wide");
}
