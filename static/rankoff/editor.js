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

let version = Number(form.elements.version.value);
let saved = settings.draft; // The draft that the site holds as that version.
let sequence = 0;
let trouble = ""; // "offline" or "signed-out", until the site answers again.
let queue = Promise.resolve();
let timer = null;
let undo = null; // The text that the revert button replaced.
let submitting = 0; // Presses of Submit that have had no answer yet.
let unconfirmed = false; // A submission may or may not have arrived.
let atRisk = null; // The open round, while the text on screen is not the one that it would rank.
let missed = null; // Such a round that has just closed, and until when a press is meant for it.
let refreshedAt = Date.now();
let inFlight = "";
let notices = [$("copied")]; // Those that the student has been shown.

// The patterns are the server's own, so the two counts cannot differ.
const steps = settings.normalisation.map(([pattern, replacement, spared]) =>
  [new RegExp(pattern, "gu"), replacement, spared && new RegExp(spared, "u")]);
const normalise = (text) => steps.reduce((done, [pattern, replacement, spared]) =>
  (spared && spared.test(done) ? done : done.replace(pattern, replacement)), text);
const current = () => normalise(box.value);
const standing = () => $("standing").dataset;
const unsaved = () => current() !== saved;
const tooLarge = () => [...box.value].length > settings.maxDraft;
const later = (step) => (queue = queue.then(step).catch(console.error).then(show));

function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

// Returns whether the text is within the limits.
function showCount(text) {
  const terms = text.match(new RegExp(settings.term, "gu"))?.length ?? 0;
  const [extraTerms, extraCharacters] = [terms - settings.maxTerms, [...text].length - settings.maxCharacters];
  const over = extraTerms > 0 || extraCharacters > 0;
  say($("terms"), String(terms));
  say($("excess"), extraTerms > 0 ? `, ${extraTerms} too many`
    : over ? `, but ${extraCharacters} characters too long` : "");
  $("count").classList.toggle("over", over);
  return terms > 0 && !over;
}

function showVerdict(same, valid) {
  const { phase, submitted, ifSame, ifCopy, ifValid, ifChanged } = standing();
  const sure = !submitting && !unconfirmed;
  const copy = !$("copied").hidden;
  const usual = same ? (copy ? ifCopy : ifSame) : valid && !copy ? ifValid : ifChanged;
  say($("verdict"), sure ? usual.trim() : submitting ? "Submitting…"
    : "No answer came to your submission, so it is not known which text will be ranked.");
  $("verdict").className = `verdict ${sure && same && submitted && !copy ? "good" : phase === "open" ? "todo" : ""}`;
  if (sure && same && submitted) $("unsent").hidden = true;
}

// A press just after a round has closed was meant for that round, even if the next has opened.
function watchClosing(same) {
  const { phase, round, deadline, live } = standing();
  if (atRisk && !(phase === "open" && round === atRisk.round)) {
    const timed = atRisk.deadline <= serverNow();
    missed = same ? null : { round: atRisk.round, timed, until: timed ? atRisk.deadline + 5000 : serverNow() + 3000 };
    if ($("late")?.dataset.round !== atRisk.round) $("late")?.remove(); // It is of an earlier round.
    $("missed").hidden = same || Boolean(live && phase === "ranking");
  }
  if (same || $("late")) $("missed").hidden = true;
  atRisk = phase === "open" && !same ? { round, deadline: Date.parse(deadline) } : null;
}

// On a phone, notices come in below the edge of the screen.
function showNewNotice() {
  const shown = [...form.querySelectorAll(".notice:not([hidden])")];
  shown.findLast((notice) => !notices.includes(notice))?.scrollIntoView({ block: "nearest" });
  notices = shown;
}

// Returns whether the text is safe: saved by the site, or kept on this device.
function show() {
  const text = current();
  const [same, finished] = [text === standing().inForce, standing().phase === "finished"];
  showVerdict(same, showCount(text));
  watchClosing(same);
  const stuck = trouble || $("conflict") || tooLarge();
  const isDraft = version && !(same && standing().submitted);
  say($("saving"), unsaved() ? (stuck ? "· Not saved" : "· Saving…") : isDraft ? "· Draft saved" : "");
  $("offline").hidden = trouble !== "offline" || !unsaved();
  $("signed-out").hidden = trouble !== "signed-out";
  $("too-large").hidden = !tooLarge();
  $("submit").disabled = box.readOnly = finished;
  $("revert").hidden = (same && undo === null) || finished;
  say($("revert"), undo === null ? "Discard changes" : "Bring changes back");
  if (!unsaved()) backup.drop();
  showNewNotice();
  // Until a conflict is settled, the text replaces no version, so a reload brings the choice again.
  return !unsaved() || backup.keep(box.value, $("conflict") ? 0 : version);
}

const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

// Only Rankoff's own answers reach the page: never a proxy's error or a hotel's sign-in form.
async function send(method, url, values) {
  let answer = null;
  const source = $("announcer");
  const read = ({ detail }) => {
    const header = (name) => detail.xhr.getResponseHeader(`Rankoff-${name}`);
    answer = { outcome: header("Outcome"), version: Number(header("Version")), copy: header("Copy") };
    detail.shouldSwap = Boolean(answer.outcome) && answer.outcome !== "signed-out" && detail.xhr.status !== 204;
    detail.isError = false;
  };
  source.addEventListener("htmx:beforeSwap", read);
  const headers = { "X-CSRFToken": csrfToken() };
  inFlight = method === "GET" || values.action === "save" ? "dispensable" : "";
  await htmx.ajax(method, url, { source, target: source, swap: "none", values, headers }).catch(() => {});
  const [aborted, wasTroubled] = [inFlight === "aborted" && !answer, trouble];
  inFlight = "";
  source.removeEventListener("htmx:beforeSwap", read);
  if (aborted) return null;
  trouble = !answer?.outcome ? "offline" : answer.outcome === "signed-out" ? answer.outcome : "";
  if (trouble) saveSoon(3000);
  else if (wasTroubled) refreshSoon();
  return trouble ? null : answer;
}

const fields = (action, text) => ({ action, text, round: standing().round, version, editor, sequence: ++sequence });

async function post(action, text, more = {}) {
  const answer = await send("POST", address, { ...fields(action, text), ...more });
  if (!answer) return false;
  version = answer.version;
  saved = answer.outcome === "conflict" ? $("conflict").dataset.text : normalise(text);
  $("copied").hidden = !answer.copy;
  otherTabs.postMessage("changed");
  if (unsaved()) saveSoon();
  return true;
}

async function save() {
  if (unsaved() && !$("conflict") && !tooLarge()) {
    if (!submitting) await post("save", box.value);
  } else if (trouble) await refresh();
}

// In a live game the draft counts at the deadline, so the last keystrokes must not wait.
const usualPause = () => (standing().live && Date.parse(standing().deadline) - serverNow() < 5000 ? 150 : 800);

function saveSoon(pause = usualPause()) {
  timer ??= setTimeout(() => {
    timer = null;
    later(save);
  }, pause);
}

async function refresh() {
  if (submitting) return; // Its answer brings the standing, and must not wait behind this.
  refreshedAt = Date.now();
  const { edition } = $("results").dataset;
  const answer = await send("GET", form.dataset.standing, { state: standing().state, edition });
  if (!answer) return;
  unconfirmed = false;
  // Saved elsewhere. A save under the old version is refused, and brings both texts together.
  if (answer.version !== version && !$("conflict") && !tooLarge()) await post("save", box.value);
  if ($("results").dataset.edition !== edition) say($("announcer"), $("results-heading").textContent);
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
  if (!missed?.timed) missed = null;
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
  const { round } = missed?.until > serverNow() ? missed : standing();
  const [text, warned] = [box.value, $("copied").hidden ? "" : "1"];
  missed = null;
  $("missed").hidden = true;
  submitting += 1;
  // A stalled autosave must not make a timely press late. Its sequence number keeps it harmless.
  if (inFlight === "dispensable") {
    inFlight = "aborted";
    htmx.trigger($("announcer"), "htmx:abort");
  }
  show();
  later(async () => {
    try {
      // A conflict that came to light after the press needs a choice first.
      const sent = !$("conflict");
      $("unsent").hidden = sent && await post("submit", text, { round, warned });
      unconfirmed = sent && trouble === "offline";
    } finally {
      submitting -= 1;
    }
    if (!trouble) refreshSoon();
    saveSoon();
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
// Someone who comes back to this screen may have used another device meanwhile.
for (const sign of ["pointermove", "pointerdown"]) {
  addEventListener(sign, () => Date.now() - refreshedAt > 10000 && refreshSoon(), { passive: true });
}

function saveOnLeaving() {
  if (!unsaved() || $("conflict") || tooLarge()) return;
  const values = { ...fields("save", box.value), csrfmiddlewaretoken: csrfToken() };
  navigator.sendBeacon(address, new URLSearchParams(values));
}
addEventListener("pagehide", saveOnLeaving);
addEventListener("beforeunload", (event) => show() || event.preventDefault());

const left = unsaved() ? null : backup.recover((text) => normalise(text) === saved);
if (left) [box.value, version] = [left.text, left.version];
edited();
