// Editing a value in its row of the tree, and the list of the edits that have not been saved.
/* exported editValue, PendingView */

/** Longer bytes are replaced, and not shown for editing. */
const LONGEST_EDITED = 4096;

/**
 * What the editor starts with, and how what is typed there is given to `set`.
 * @param {Entry} entry
 * @param {FileSource} source
 * @returns {Promise<{ text: string, spell: (typed: string) => string }>}
 */
async function editableForm(entry, source) {
  const spell = (/** @type {string} */ typed) => typed;
  if (entry.isBytes) return { text: entry.length > LONGEST_EDITED ? "" : JSON.parse(await source.json(entry)), spell };
  if (entry.form.kind !== "text")
    return { text: entry.form.kind === "error" || entry.hasChildren ? "" : entry.text, spell };
  const quoted = await source.json(entry);
  const text = JSON.parse(quoted);
  // A text that a line cannot hold is edited in its quotes. Any other is never taken for an expression.
  if (/\p{Cc}/u.test(text)) return { text: entry.caption.text.endsWith('"') ? entry.caption.text : quoted, spell };
  return { text, spell: (typed) => `"${typed.replace(/["\\]/g, "\\$&")}"` };
}

/**
 * @param {Workbench} workbench
 * @param {Entry} entry
 */
async function editValue(workbench, entry) {
  const { panel } = workbench;
  const { list } = panel.tree;
  await panel.select(entry);
  const [{ text, spell }] = await Promise.all([editableForm(entry, panel.source), list.draw()]);
  const row = part(list.rows, '[aria-selected="true"]', HTMLElement);
  const { top, right, left } = row.getBoundingClientRect();
  const after = row.querySelector(".value")?.getBoundingClientRect().left ?? right;
  const from = clamp(after - 4, left, right - 200);
  const input = Object.assign(element("input", "editor"), {
    value: text,
    ariaLabel: `New value of ${entry.path}`,
    spellcheck: false,
  });
  Object.assign(input.style, { top: `${top}px`, left: `${from}px`, width: `${right - from - 4}px` });

  const open = new AbortController();
  const close = () => {
    const hadFocus = document.activeElement === input;
    open.abort();
    input.remove();
    if (hadFocus) list.box.focus();
  };
  input.addEventListener("blur", close, open);
  list.box.addEventListener("wheel", close, open);
  // After a refusal the editor stays, with what was typed.
  const finish = async (/** @type {boolean} */ isKept) => {
    if (isKept && input.value !== text) await workbench.change("set", { path: entry.path, value: spell(input.value) });
    else say("");
    close();
  };
  onKeys(input, ["Enter", "Escape"], (key) => finish(key === "Enter"));
  input.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
    event.preventDefault();
    event.stopPropagation();
    act(() => finish(true).then(() => workbench.change("save")));
  });
  panel.box.append(input);
  input.focus();
  input.select();
}

class PendingView {
  /** @param {Workbench} workbench */
  constructor(workbench) {
    this.workbench = workbench;
    this.diff = Object.assign(element("pre", "pending"), { tabIndex: 0 });
    const discard = button("Discard all", "Forget the edits that have not been saved", () =>
      workbench.change("discard"),
    );
    this.title = element("span", "note");
    this.pane = element("div", "pane", element("div", "tools", discard, this.title), this.diff);
  }

  async show() {
    const { assignments, change, warnings } = this.workbench.state;
    this.title.textContent = `${counted(assignments.length, "edit")} not saved`;
    this.diff.replaceChildren(change || "Nothing changes\n", ...warnings.map((text) => element("div", "error", text)));
  }
}
