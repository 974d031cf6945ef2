// Sends each field as it is typed, one request at a time, and says what became of it.
const PAUSE = 700; // milliseconds after the last key
const RETRY = 3000;
const STOPPED = "unrolled mark does not answer. Copy what you typed, and start it again.";

const entry = document.querySelector("#entry");
const fields = [...document.querySelectorAll("[data-column]")];
const sent = new Map(fields.map((field) => [field, field.value]));
const disputed = new Set(); // not sent again until the marker says so
let queue = Promise.resolve();
let timer;

export async function post(action, values) {
  const request = { method: "POST", body: new URLSearchParams(values) };
  try {
    const response = await fetch(document.body.dataset.root + action, request);
    return { status: response.status, ...(await response.json()) };
  } catch {
    return { status: 503, error: STOPPED };
  }
}

export function warn(text) {
  document.querySelector("#warning").textContent = text;
}

// Resolves to whether everything is saved. With `insist`, the page's value wins a dispute.
export function saveAll({ insist = false } = {}) {
  clearTimeout(timer);
  if (insist) {
    disputed.clear();
    // Entering a mark that was queried answers the query, even if the mark is the same.
    const mark = document.querySelector("[data-queried] #mark");
    if (mark?.value) sent.delete(mark);
  }
  queue = queue.then(async () => {
    const errors = [];
    for (const field of unsaved()) {
      errors.push(disputed.has(field) ? field.dataset.error : await save(field));
    }
    const error = errors.find(Boolean);
    if (error) warn(`Not saved. ${error}`);
    if (errors.length) say(error ? "Not saved" : "Saved");
    return !error;
  });
  return queue;
}

function unsaved() {
  return fields.filter((field) => field.value !== sent.get(field));
}

async function save(field) {
  const typed = field.value;
  const { paper, work, question } = entry.dataset;
  const was = JSON.parse(field.dataset.was).map((cell) => ["was", cell]);
  const reply = await post("save", [...Object.entries({ paper, work, typed, column: field.dataset.column }), ...was]);
  if (reply.was) field.dataset.was = JSON.stringify(reply.was);
  field.setAttribute("aria-invalid", Boolean(reply.error));
  field.dataset.error = reply.error ?? "";
  if (reply.status === 409) disputed.add(field);
  if (reply.status === 503) timer = setTimeout(saveAll, RETRY);
  if (reply.error) return reply.error;
  sent.set(field, typed);
  warn(reply.warning);
  document.querySelector("#standing").innerHTML = reply.standing;
  if (field.id === "comment") {
    document.querySelector("#preview").innerHTML = reply.preview.includes("<math") ? reply.preview : "";
  }
  const count = document.querySelector("#marked");
  if (count) count.textContent = count.previousElementSibling.value = reply.marked[question];
  return "";
}

function say(text) {
  document.querySelector("#saved").textContent = text;
}

for (const field of fields) {
  field.addEventListener("input", () => {
    field.removeAttribute("aria-invalid");
    if (!unsaved().length) warn("");
    say("");
    clearTimeout(timer);
    timer = setTimeout(saveAll, PAUSE);
  });
  field.addEventListener("blur", () => saveAll());
}

addEventListener("beforeunload", (event) => {
  if (unsaved().length) event.preventDefault();
});
