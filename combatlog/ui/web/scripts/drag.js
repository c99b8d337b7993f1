// Dragging a token to a square, or a card to a row. It fills in the same form as the unit's move button.
import { canCompose, composer, confirmForm, selectActor, selectPosition, startForm } from "#action_form";
import { boardControls } from "#board_controls";
import { getElement, html } from "#dom";
import { highlightArea } from "#grid";

const DRAG_THRESHOLD = 8; // pixels

/** @param {PointerEvent} event */
const findDropZone = (event) => document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-position]");

/** @param {PointerEvent} start @param {string} key @param {Element} token @param {boolean} confirmsLegalMove */
function trackDrag(start, key, token, confirmsLegalMove) {
  const listeners = new AbortController();
  const ghost = html("span", `token ghost ${token.closest(".foe") ? "foe" : "pc"}`, token.textContent);
  /** @type {Promise<void> | undefined} */
  let formLoaded;
  /** @param {PointerEvent} event */
  const handleMove = (event) => {
    if (!formLoaded && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_THRESHOLD)
      return;
    if (!formLoaded) {
      // The token is replaced when the board is drawn, and a touch would otherwise stay bound to it.
      document.body.setPointerCapture(start.pointerId);
      document.body.classList.add("dragging");
      document.body.append(ghost);
      formLoaded = startForm({ unit: key, key: "drag" });
    }
    Object.assign(ghost.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    const zone = findDropZone(event);
    for (const other of document.querySelectorAll(".drop-zone")) other.classList.remove("drop-zone");
    zone?.classList.add("drop-zone");
    highlightArea(zone?.getAttribute("data-position") ?? "");
  };
  /** @param {PointerEvent} event */
  const handleRelease = async (event) => {
    const position = event.type === "pointerup" && findDropZone(event)?.getAttribute("data-position");
    listeners.abort();
    ghost.remove();
    document.body.classList.remove("dragging");
    if (!formLoaded) return;
    await formLoaded;
    if (!position || !boardControls.form?.positions[position]) return selectActor(key);
    await selectPosition(position);
    const preview = boardControls.form?.preview;
    const isLegal = preview && !preview.error && !preview.flags?.length;
    if (isLegal && confirmsLegalMove && composer.placement.mode === "record") confirmForm();
  };
  const { signal } = listeners;
  addEventListener("pointermove", handleMove, { signal });
  addEventListener("pointerup", handleRelease, { signal });
  addEventListener("pointercancel", handleRelease, { signal });
}

/** @param {(key: string) => boolean} canDrag @param {boolean} confirmsLegalMove Whether a legal move needs no confirmation. */
export function initializeDragging(canDrag, confirmsLegalMove) {
  const board = getElement("board");
  board.addEventListener("pointerdown", (event) => {
    const source = event.target instanceof Element ? event.target.closest("[data-unit]") : null;
    const key = source?.getAttribute("data-unit");
    const token = source?.matches(".token") ? source : source?.querySelector(".token");
    const isAvailable = event.button === 0 && !composer.form && canCompose() && board.querySelector("[data-position]");
    const isScrolling = event.pointerType === "touch" && event.target !== token; // a finger drags only the token
    if (isAvailable && !isScrolling && key && token && canDrag(key)) trackDrag(event, key, token, confirmsLegalMove);
  });
}
