// The WebSocket to the table: calls and their replies, updates, and reconnection.
/** @import {Update} from "#types" */
import { tr } from "#config";

const RECONNECT_MS = 1000;
const PING_INTERVAL_MS = 5000;
const PING_TIMEOUT_MS = 6000;
const CALL_TIMEOUT_MS = 15000;
const MAX_RESUME_POINTS = 64;
const MAX_MESSAGE_BYTES = 64000; // the server closes the connection at a longer one
const CLOSE_REVOKED = 4401;
const CLOSE_FULL = 4429;

/** @typedef {"connecting" | "live" | "revoked" | "full"} ConnectionState */
/** @typedef {{field: string, question: string}} MissingRoll */

/** The server refused a call, or did not answer it. */
export class CallError extends Error {
  /** @param {string} message @param {{isTimeout?: boolean, missing?: MissingRoll}} [details] */
  constructor(message, details = {}) {
    super(message);
    this.details = details;
  }
}

/** @typedef {{text: string, onProgress?: (share: number) => void, settle: (reply: any) => void}} PendingCall */

/** @type {Map<string, PendingCall>} */
const pendingCalls = new Map();
/** @type {[frameCount: number, checksum: number][]} Lets the server skip the frames that the page already has. */
let resumePoints = [];
/** @type {WebSocket | undefined} */
let socket;
let pingTimer = 0;
let reconnectTimer = 0;
let isRevoked = false;
/** @type {{onUpdates: (updates: Update[]) => void, onState: (state: ConnectionState) => void}} */
let listener;

export const createCallId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @param {string} text */
const sendText = (text) => socket?.readyState === WebSocket.OPEN && socket.send(text);

/** @param {number} [code] */
function handleDisconnection(code) {
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  socket = undefined;
  clearTimeout(pingTimer);
  pingTimer = 0;
  isRevoked = code === CLOSE_REVOKED;
  listener.onState(isRevoked ? "revoked" : code === CLOSE_FULL ? "full" : "connecting");
  if (isRevoked) for (const call of pendingCalls.values()) call.settle({ error: tr("This link no longer works.") });
  else reconnectTimer = setTimeout(openSocket, RECONNECT_MS * (code === CLOSE_FULL ? 5 : 1));
}

/** A dead connection reports no error, so the page expects a message soon after each ping. */
function sendPing() {
  if (!socket || pingTimer) return;
  pingTimer = setTimeout(handleDisconnection, PING_TIMEOUT_MS);
  sendText('{"type":"ping"}');
}

function openSocket() {
  clearTimeout(reconnectTimer);
  /** @type {Update[]} A long change comes in several messages, and is shown only when it is complete. */
  let updates = [];
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.onclose = ({ code }) => handleDisconnection(code);
  socket.onopen = () => {
    sendText(JSON.stringify({ type: "hello", resume_points: resumePoints }));
    for (const call of pendingCalls.values()) sendText(call.text); // the server applies an id only once
  };
  socket.onmessage = ({ data }) => {
    clearTimeout(pingTimer);
    pingTimer = 0;
    const message = JSON.parse(data);
    if (message.type === "reply") pendingCalls.get(message.id)?.settle(message);
    if (message.type === "progress") pendingCalls.get(message.id)?.onProgress?.(message.share);
    if (message.type !== "update") return;
    updates.push(message);
    if (message.start + message.frames.length < message.total) return;
    for (const { start, frames, checksum } of updates) {
      const valid = resumePoints.filter(([count]) => count <= start && count < start + frames.length);
      resumePoints = [...valid.slice(-MAX_RESUME_POINTS), [start + frames.length, checksum]];
    }
    listener.onUpdates(updates);
    listener.onState("live");
    updates = [];
  };
}

/**
 * Send `call`, and resolve with its result. A call with `onProgress` has no timeout, and `signal` cancels it.
 * @param {{type: string} & Record<string, unknown>} call
 * @param {{id?: string, timeout?: number, signal?: AbortSignal, onProgress?: (share: number) => void}} [options]
 * @returns {Promise<any>}
 */
export function callServer(call, { id = createCallId(), timeout = CALL_TIMEOUT_MS, signal, onProgress } = {}) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const text = JSON.stringify({ type: "call", id, call });
  /** @param {{result?: unknown, error?: string, missing?: MissingRoll, isTimeout?: boolean}} reply */
  const settle = ({ result, error, missing, isTimeout }) => {
    clearTimeout(timer);
    pendingCalls.delete(id);
    if (error) reject(new CallError(error, { missing, isTimeout }));
    else resolve(result);
  };
  const timeoutReply = {
    error: tr("The table did not answer. Sending the same thing again is safe."),
    isTimeout: true,
  };
  const timer = onProgress ? 0 : setTimeout(settle, timeout, timeoutReply);
  signal?.addEventListener("abort", () => {
    if (pendingCalls.delete(id)) sendText(JSON.stringify({ type: "cancel", id }));
  });
  pendingCalls.set(id, { text, onProgress, settle });
  if (isRevoked) settle({ error: tr("This link no longer works.") });
  else if (new Blob([text]).size > MAX_MESSAGE_BYTES) settle({ error: tr("That is too long to send.") });
  else sendText(text);
  return promise;
}

/** @param {typeof listener} newListener */
export function connect(newListener) {
  listener = newListener;
  listener.onState("connecting");
  openSocket();
  setInterval(sendPing, PING_INTERVAL_MS);
  // A phone that slept holds a socket that looks open, so the page reconnects before it claims to be live.
  const reconnect = () => {
    if (document.hidden || isRevoked) return;
    handleDisconnection();
    openSocket();
  };
  addEventListener("online", reconnect);
  document.addEventListener("visibilitychange", () => {
    if (matchMedia("(hover: none)").matches || !socket) reconnect();
    else sendPing();
  });
}
