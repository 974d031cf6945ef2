// A key clicks the control that has it in `data-key`, so keys and mouse do the same.
import { enlarge, rotate, zoom } from "./pictures.js";
import { post, saveAll, warn } from "./saving.js";

const SCROLL = { ArrowDown: 0.15, ArrowUp: -0.15, PageDown: 0.85, PageUp: -0.85 }; // of the pane
const find = (selector) => document.querySelector(selector);
const mark = find("#mark");
const comment = find("#comment");
const question = find("#entry")?.dataset.question;
let isLeaving = false; // a key that is typed ahead must not change this student's mark

const actions = {
  enlarge,
  rotate,
  zoom,
  help: () => find("#help").showModal(),
  close: (button) => button.closest("dialog").close(),
  names: (button) => change("names", { hide: button.dataset.hide }),
  zero(button) {
    if (confirm(`Give 0 to the ${button.dataset.count} blank answers to ${question} that have no mark?`)) {
      change("zero_blanks", { question });
    }
  },
  insert(button) {
    if (!comment.value.includes(button.dataset.text)) {
      comment.value = `${comment.value.trimEnd()}\n${button.dataset.text}`.trimStart();
    }
    rest();
    saveAll();
  },
  keep: () => reuse("keep", comment.value.slice(comment.selectionStart, comment.selectionEnd) || comment.value),
  remove: (button) => reuse("remove", button.dataset.text),
};

async function follow(link) {
  isLeaving = true;
  if (await saveAll({ insist: link.id === "onward" })) location.assign(link.href);
  else isLeaving = false;
}

async function change(action, values) {
  if (!(await saveAll())) return;
  const reply = await post(action, values);
  if (reply.error) warn(reply.error);
  else location.reload();
}

async function reuse(action, text) {
  const reply = await post("reuse", { question, action, text });
  warn(reply.error ?? "");
  if (!reply.error) find("#kept").innerHTML = reply.kept;
  rest();
}

// Where the keys work, and a figure is a mark.
function rest() {
  (mark ?? find("#work"))?.focus({ preventScroll: true });
  mark?.select();
}

function scroll(pane, share) {
  const scroller = pane.scrollHeight > pane.clientHeight ? pane : document.scrollingElement;
  scroller.scrollBy(0, share * scroller.clientHeight);
}

// Returns whether the key was one of ours.
function press(event) {
  const { key, target } = event;
  const dialog = find("dialog[open]");
  const isWriting = target.matches("textarea, input") && target !== mark;
  const isChord = event.ctrlKey || event.metaKey;
  if (find("#entry") && !dialog) {
    if (key === "Escape") return rest(), true;
    if (key === "Enter" && (isChord || !target.matches("textarea, a, button, summary"))) {
      if (!event.repeat) find("#onward").click();
      return true;
    }
    if (key in SCROLL && (target === mark || target.id === "work")) {
      return scroll(find(event.shiftKey ? "#rubric" : "#work"), SCROLL[key]), true;
    }
  }
  // AltGr, which gives brackets on many keyboards, looks like Ctrl with Alt.
  if (isWriting || event.metaKey || (event.ctrlKey && !event.altKey) || key.length > 1) return false;
  if (event.altKey && /[a-z]/i.test(key)) return false;
  const name = event.shiftKey ? key.toUpperCase() : key.toLowerCase(); // whatever Caps Lock says
  if (name === "c" && comment && !dialog) {
    comment.focus();
    comment.selectionStart = comment.value.length;
    return true;
  }
  const controls = [...(dialog ?? document).querySelectorAll("[data-key]")];
  const control = controls.find(
    (found) => found.dataset.key.split(" ").includes(name) && found.closest("dialog") === dialog,
  );
  control?.click();
  if (control?.matches("summary") && control.parentElement.open) control.scrollIntoView();
  return Boolean(control) || /[a-z[\]]/i.test(key);
}

document.addEventListener("keydown", (event) => {
  if (isLeaving || (!event.isComposing && press(event))) event.preventDefault();
});
addEventListener("pageshow", () => (isLeaving = false)); // after the browser's Back

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-action]");
  const link = event.target.closest("a");
  if (button) actions[button.dataset.action](button);
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    await follow(link);
  }
});

// A question that was folded stays so for the next student.
const prompt = find("#rubric details");
if (prompt) {
  prompt.open = sessionStorage.getItem(question) !== "false";
  prompt.addEventListener("toggle", () => sessionStorage.setItem(question, prompt.open));
}

// Whatever is too wide can be reached by Tab, and scrolled by the arrow keys.
function reachWide() {
  for (const part of document.querySelectorAll(".cell, .tex.display, .writing table")) {
    if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  }
}
for (const name of ["typeset", "toggle", "resize"]) addEventListener(name, reachWide, true);

// The rubric stays where it was scrolled to.
const rubric = find("#rubric");
rubric?.addEventListener("scrollend", () => sessionStorage.setItem(`${question} at`, rubric.scrollTop));
document.addEventListener("typeset", () => rubric.scrollTo(0, sessionStorage.getItem(`${question} at`)));
rest();
