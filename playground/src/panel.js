// An open playground: its editors, its buttons and the result of its last run.
import { button, element } from "./dom.js";
import { Editor } from "./editor.js";
import { Stopped, ask, start, stop } from "./python.js";
import { Views } from "./views.js";

const STATES = {
  loading: "Loading Python. The first time takes a few seconds…",
  queued: "Waiting for another run…",
  running: "Running on the simulator…",
};
const KEYS = "Shift+Enter runs. Escape, then Tab, leaves the editor.";
const BEHIND = "The book has revised this cell since you edited it. Reset shows the new version.";
const UNSAVED = "This browser is not saving your edits, so copy them before you leave.";

export class Panel {
  #editors = {};
  #beforeReset = null;
  #running = false;

  constructor(parent, playground, cells, { onSolved, onClose }) {
    Object.assign(this, { playground, cells, onSolved });
    this.runButton = button("Run", () => this.run(), "ww-primary");
    this.stopButton = button("Stop", () => this.#running && stop());
    this.resetButton = button("Reset", () => this.reset());
    this.status = element("span", { class: "ww-status", role: "status" }, KEYS);
    this.notice = element("p", { class: "ww-notice", role: "status" });
    this.result = element("div", { class: "ww-result", "aria-live": "polite" });
    this.printed = element("pre", { class: "ww-printed" });
    this.borrowed = element("pre");
    this.views = new Views(playground.key, () => this.#say("Run again to see the views."));
    const summary = element("summary", {}, "Taken from other cells, as the book has them");
    this.context = element("details", { class: "ww-borrowed", hidden: "" }, summary, this.borrowed);
    this.output = element("div", { class: "ww ww-output", hidden: "" });
    const enlarge = element("label", { class: "ww-enlarge" }, element("input", { type: "checkbox" }), " Enlarge");
    this.output.append(this.result, this.printed, enlarge, this.views.root, this.context);

    const root = element("div", { class: "ww-panel", role: "group", "aria-label": "Playground" });
    root.append(this.#addEditor("code", playground.exercise ? "Your answer" : "Kernel"));
    if (playground.launch) root.append(this.#addEditor("launch", "Launch"));
    const buttons = [this.runButton, this.stopButton, this.resetButton, this.status];
    const toolbar = element("div", { class: "ww-toolbar" }, ...buttons, button("Close", onClose));
    root.append(toolbar, this.notice, this.output);
    parent.append(root);
    this.#setRunning(false);
    this.#onEdit(true);
    start();
  }

  #addEditor(name, label) {
    const editor = new Editor({
      name,
      label,
      key: this.playground.key,
      original: this.playground[name],
      onRun: () => this.run(),
      onEdit: (saved) => this.#onEdit(saved),
    });
    this.#editors[name] = editor;
    const title = element("div", { class: "ww-title", "aria-hidden": "true" }, label);
    return element("div", { class: `ww-editor ww-${name}` }, title, editor.view.dom);
  }

  #onEdit(saved) {
    const isBehind = Object.values(this.#editors).some((editor) => editor.isBehind);
    this.notice.textContent = !saved ? UNSAVED : isBehind ? BEHIND : "";
    this.#beforeReset = null;
    this.resetButton.textContent = "Reset";
    if (!this.#running) this.#say(this.output.hidden ? KEYS : "Edited since the last run.");
  }

  #say(text) {
    if (this.status.textContent !== text) this.status.textContent = text;
  }

  /** `aria-disabled`, because a disabled button would drop the keyboard's focus. */
  #setRunning(running) {
    this.#running = running;
    this.runButton.setAttribute("aria-disabled", running);
    this.stopButton.setAttribute("aria-disabled", !running);
    this.output.setAttribute("aria-busy", running);
  }

  #texts() {
    return Object.fromEntries(Object.entries(this.#editors).map(([name, e]) => [name, e.text]));
  }

  focus() {
    this.#editors.code.view.focus();
  }

  /** Until the next edit, pressing it again brings the reader's text back. */
  reset() {
    const [restored, current] = [this.#beforeReset, this.#texts()];
    const editors = Object.entries(this.#editors);
    this.output.hidden = true;
    for (const [name, editor] of editors) editor.text = restored?.[name] ?? editor.original;
    if (!restored && editors.some(([name, editor]) => current[name] !== editor.original)) {
      this.#beforeReset = current;
      this.resetButton.textContent = "Undo reset";
    }
  }

  async run() {
    if (this.#running) return;
    this.#setRunning(true);
    const texts = this.#texts();
    const playground = { ...this.playground, ...texts };
    const request = { playground, cells: this.cells, settings: this.views.settings };
    try {
      this.#show(await ask("run", request, (state) => this.#say(STATES[state])), texts);
    } catch (error) {
      this.output.hidden = true;
      const reason = error.message.trim().split("\n").at(-1);
      this.#say(error instanceof Stopped ? "Stopped." : `Python failed (${reason}). Try again.`);
    }
    this.#setRunning(false);
  }

  #show(answer, texts) {
    this.output.hidden = false;
    this.result.innerHTML = answer.html;
    this.printed.textContent = answer.printed;
    this.borrowed.textContent = answer.borrowed;
    this.context.hidden = !answer.borrowed;
    this.views.show(answer.views);
    this.#say("Simulated in your browser.");
    for (const [name, editor] of Object.entries(this.#editors)) {
      const isCurrent = editor.text === texts[name]; // or else the lines may have moved
      editor.mark(answer.marks.filter((mark) => isCurrent && mark.editor === name));
      if (!isCurrent) this.#say("Edited since the last run.");
    }
    if (answer.solved) this.onSolved();
  }
}
