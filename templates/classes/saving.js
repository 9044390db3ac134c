"use strict";
const bar = document.getElementById("saving");
const idField = document.getElementById("student"); // only where the sheet names nobody
const fields = [...document.querySelectorAll("main [name]")];
const blanks = [...new Set(fields.map((field) => field.name))];
const { code } = bar.dataset;
let student = bar.dataset.student;
let isKept = true;

function wording(name, values) {
  return bar.dataset[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

function answers() {
  const given = fields.filter((field) => field.type !== "radio" || field.checked);
  return new Map(given.map((field) => [field.name, field.value]));
}

function report(name = isKept ? "kept" : "notKept", file = "") {
  const done = [...answers().values()].filter((text) => text.trim()).length;
  const text = wording(name, { done, all: blanks.length, file });
  const status = bar.querySelector("p");
  if (status.textContent !== text) status.textContent = text;
}

// Each answer is stored on its own, so that a second tab cannot overwrite the rest.
// Answers with no owner yet last only as long as the tab, so the next person never gets them.
const store = (who) => (who ? localStorage : sessionStorage);
const key = (who, blank) => JSON.stringify(["neuron-workbook", code, who, blank]);
const ID_KEY = key("", "student");

function stored(use) {
  try {
    return use();
  } catch {
    isKept = false; // storage is turned off, or full
    return null;
  }
}

const recall = (who, blank) => stored(() => store(who).getItem(key(who, blank))) ?? "";

function keep(who, blank, text) {
  const name = key(who, blank);
  stored(() => (text ? store(who).setItem(name, text) : store(who).removeItem(name)));
}

function show(answerTo) {
  for (const field of fields) {
    const text = answerTo(field.name);
    if (field.type === "radio") field.checked = field.value === text;
    else if (field.value !== text) field.value = text;
  }
  report();
}

const showDraft = () => show((blank) => recall(student, blank));

// A new id is a first one, a corrected one, or somebody else's.
function changeStudent() {
  const [from, to] = [student, idField.value.trim()];
  if (from === to) return;
  const typed = [...answers()].filter(([, text]) => text);
  const hasDraft = blanks.some((blank) => recall(to, blank));
  const moves =
    !from || (to && !hasDraft && typed.length && confirm(wording("samePerson", { from, to })));
  student = to;
  stored(() => sessionStorage.setItem(ID_KEY, to));
  for (const [blank, text] of moves ? typed : []) {
    keep(to, blank, text);
    if (isKept) keep(from, blank, "");
  }
  if (isKept) showDraft();
}

// A spreadsheet would run text that starts with one of these signs. `grade` drops the apostrophe.
function cell(text) {
  return `"${text.trim().replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}

function now() {
  const ahead = -new Date().getTimezoneOffset() * 60_000;
  const clock = (milliseconds) => new Date(milliseconds).toISOString();
  const offset = (ahead < 0 ? "-" : "+") + clock(Math.abs(ahead)).slice(11, 16);
  return clock(Date.now() + ahead).slice(0, 19) + offset;
}

function save() {
  if (idField) {
    idField.value = idField.value.trim();
    if (!idField.reportValidity()) return;
  }
  const [time, given] = [now(), answers()];
  const rows = blanks.map((blank) => [student, code, time, blank, given.get(blank) ?? ""]);
  const lines = ["student,code,time,blank,answer", ...rows.map((row) => row.map(cell).join(","))];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
  link.download = `answers-${student.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}-${code}.csv`;
  link.click();
  report("saved", link.download);
}

function clear() {
  if (!confirm(wording("confirmClear"))) return;
  for (const blank of blanks) keep(student, blank, "");
  show(() => "");
}

if (idField) {
  document.querySelector("main > :is(h1, .subtitle):not(:has(+ .subtitle))").after(idField.parentElement);
  idField.addEventListener("change", changeStudent);
}
for (const field of fields) {
  field.addEventListener("input", () => {
    keep(student, field.name, field.value);
    report();
  });
}
document.getElementById("save").addEventListener("click", save);
document.getElementById("clear").addEventListener("click", clear);

// Chromium may cut a local file off from its storage if it asks before the page has been drawn.
// The draft would then be neither shown nor kept, so the controls wait for the first frame.
const controls = document.querySelectorAll("main [name], #student, #saving button");
for (const control of controls) control.disabled = true;

function start() {
  if (idField) student = idField.value = stored(() => sessionStorage.getItem(ID_KEY)) ?? "";
  addEventListener("storage", () => isKept && showDraft()); // listening counts as asking
  showDraft();
  for (const control of controls) control.disabled = false;
}

addEventListener("load", () => requestAnimationFrame(() => setTimeout(start)));
