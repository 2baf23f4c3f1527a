// The editor: counts terms, saves the draft, submits, and says where the text stands.
// Requests go one at a time, and no answer from the site ever writes into the text box.

import { backupFor } from "./backup.js";
import { serverNow } from "./live.js";

const $ = (id) => document.getElementById(id);
const [form, box] = [$("editor"), $("text")];
const address = form.getAttribute("action");
const settings = JSON.parse($("editor-settings").textContent);
const editor = crypto.getRandomValues(new Uint32Array(2)).join("-");
const backup = backupFor(address, editor);
const otherTabs = new BroadcastChannel(address);
const JUST_LATE = 5000;

let version = Number(form.elements.version.value);
let saved = settings.draft; // The draft that the site holds as that version.
let sequence = 0;
let trouble = ""; // "offline" or "signed-out", until the site answers again.
let queue = Promise.resolve();
let timer = null;
let undo = null; // The text that the revert button replaced.
let missed = null; // A timed round whose deadline would catch this text not handed in.

// The patterns are the server's own, so the two counts cannot differ.
const normalise = (text) => settings.normalisation.reduce(
  (done, [pattern, replacement]) => done.replace(new RegExp(pattern, "gu"), replacement), text);
const current = () => normalise(box.value);
const standing = () => $("standing").dataset;
const unsaved = () => current() !== saved;
const tooLarge = () => [...box.value].length > settings.maxDraft;
const later = (step) => (queue = queue.then(step).catch(console.error).then(show));

function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

function showCount(text) {
  const terms = text.match(new RegExp(settings.term, "gu"))?.length ?? 0;
  const [extraTerms, extraCharacters] = [terms - settings.maxTerms, [...text].length - settings.maxCharacters];
  say($("terms"), String(terms));
  say($("excess"), extraTerms > 0 ? `, ${extraTerms} too many`
    : extraCharacters > 0 ? `, but ${extraCharacters} characters too long` : "");
  $("count").classList.toggle("over", extraTerms > 0 || extraCharacters > 0);
}

function show() {
  const [text, { phase, round, deadline, submitted, inForce, ifSame, ifChanged }] = [current(), standing()];
  const same = text === inForce;
  showCount(text);
  say($("verdict"), (same ? ifSame : ifChanged).trim());
  $("verdict").className = `verdict ${same && submitted ? "good" : phase === "open" ? "todo" : ""}`;
  if (deadline) {
    const passed = missed && missed.at <= serverNow() && missed.round !== round;
    if (!passed || serverNow() > missed.at + JUST_LATE) missed = same && submitted ? null : { round, at: Date.parse(deadline) };
  }
  const stuck = trouble || $("conflict") || tooLarge();
  say($("saving"), unsaved() ? (stuck ? "· Not saved" : "· Saving…") : version ? "· Draft saved" : "");
  $("offline").hidden = trouble !== "offline" || !unsaved();
  $("signed-out").hidden = trouble !== "signed-out";
  $("too-large").hidden = !tooLarge();
  if (same && submitted) $("unsent").hidden = true;
  $("submit").disabled = box.readOnly = phase === "finished";
  $("revert").hidden = (same && undo === null) || phase === "finished";
  say($("revert"), undo === null ? "Discard changes" : "Bring changes back");
  return unsaved() ? backup.keep(box.value, version) : backup.drop() ?? true;
}

const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

// Only Rankoff's own answers reach the page: never a proxy's error or a hotel's sign-in form.
async function send(method, url, values) {
  let outcome = null;
  let theirVersion = null;
  const source = $("announcer");
  const read = ({ detail }) => {
    outcome = detail.xhr.getResponseHeader("Rankoff-Outcome");
    theirVersion = Number(detail.xhr.getResponseHeader("Rankoff-Version"));
    detail.shouldSwap = Boolean(outcome) && outcome !== "signed-out" && detail.xhr.status !== 204;
    detail.isError = false;
  };
  source.addEventListener("htmx:beforeSwap", read);
  const headers = { "X-CSRFToken": csrfToken() };
  await htmx.ajax(method, url, { source, target: source, swap: "none", values, headers }).catch(() => {});
  source.removeEventListener("htmx:beforeSwap", read);
  trouble = !outcome ? "offline" : outcome === "signed-out" ? outcome : "";
  if (trouble) saveSoon(3000);
  return trouble ? null : { outcome, version: theirVersion };
}

const fields = (action, text, round) => ({ action, text, round, version, editor, sequence: ++sequence });

async function post(action, text, round) {
  const answer = await send("POST", address, fields(action, text, round));
  if (!answer) return false;
  version = answer.version;
  saved = answer.outcome === "conflict" ? $("conflict").dataset.text : normalise(text);
  otherTabs.postMessage("changed");
  if (unsaved()) saveSoon();
  return true;
}

async function save() {
  if ($("conflict") || tooLarge()) return;
  if (unsaved()) await post("save", box.value, standing().round);
  else if (trouble) await refresh();
}

function saveSoon(pause = 600) {
  timer ??= setTimeout(() => {
    timer = null;
    later(save);
  }, pause);
}

async function refresh() {
  const answer = await send("GET", form.dataset.standing, { state: standing().state });
  if (!answer) return;
  // Saved elsewhere. A save under the old version is refused, and brings both texts together.
  if (answer.version !== version && !$("conflict") && !tooLarge()) await post("save", box.value, standing().round);
  if ($("results").dataset.published !== standing().published) {
    await htmx.ajax("GET", $("results").dataset.url, { source: "#results" }).catch(() => {});
    say($("announcer"), $("results-heading").textContent);
  }
}

function edited() {
  $("receipt").querySelector("[data-until-edit]")?.remove();
  show();
  saveSoon();
}

function replaceText(text) {
  box.value = text;
  edited();
}

box.addEventListener("input", () => {
  undo = null;
  edited();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (tooLarge()) return;
  $("receipt").replaceChildren();
  if (event.submitter?.value === "save") {
    later(save);
    return;
  }
  // A press just after a deadline was meant for that round, even if the next has opened.
  const sinceDeadline = missed ? serverNow() - missed.at : -1;
  const round = sinceDeadline >= 0 && sinceDeadline < JUST_LATE ? missed.round : standing().round;
  const text = box.value;
  missed = null;
  later(async () => {
    // A conflict that came to light after the press needs a choice first.
    $("unsent").hidden = !$("conflict") && await post("submit", text, round);
  });
});

form.addEventListener("click", ({ target }) => {
  if (target.id === "take-theirs") {
    $("receipt").replaceChildren();
    undo = box.value;
    replaceText(saved);
  } else if (target.id === "revert") {
    const back = undo ?? standing().inForce;
    undo = undo === null ? box.value : null;
    replaceText(back);
  }
});

// The demo's button waits its turn, so that it never overtakes a submission.
document.addEventListener("submit", (event) => {
  const { phase, round } = standing();
  if (event.target.id !== "demo" || phase === "finished") return;
  event.preventDefault();
  later(() => send("POST", event.target.action, { round }));
});

let refreshing = false;
function refreshSoon() {
  if (refreshing) return;
  refreshing = true;
  later(() => {
    refreshing = false;
    return refresh();
  });
}
document.body.addEventListener("rankoff:changed", refreshSoon);
otherTabs.onmessage = refreshSoon;

function saveOnLeaving() {
  if (!unsaved() || $("conflict") || tooLarge()) return;
  const values = { ...fields("save", box.value, standing().round), csrfmiddlewaretoken: csrfToken() };
  navigator.sendBeacon(address, new URLSearchParams(values));
}
addEventListener("pagehide", saveOnLeaving);
addEventListener("beforeunload", (event) => show() || event.preventDefault());

const left = unsaved() ? null : backup.recover((text) => normalise(text) === saved);
if (left) [box.value, version] = [left.text, left.version];
edited();
