// Building elements, spelling numbers, and running what the user asks for in turn.
/* exported element, part, button, hex, counted, clamp, Display, Stale, say, track, act, onKeys */

/**
 * Every text on the page goes in through here or `textContent`, so none is read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(string | Node)[]} content
 */
function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

/**
 * A part of the template.
 * @template {Element} Kind
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => Kind} kind
 */
function part(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * @param {number} number
 * @param {number} digits
 */
function hex(number, digits = 0) {
  return number.toString(16).toUpperCase().padStart(digits, "0");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
function clamp(number, least, most) {
  return Math.max(least, Math.min(number, most));
}

const Display = {
  isHex: false,
  /** @param {string} decimal */
  integer(decimal) {
    if (!Display.isHex || !/^-?\d+$/.test(decimal)) return decimal;
    return decimal.replace(/\d+/, (digits) => `0x${BigInt(digits).toString(16).toUpperCase()}`);
  },
};

/** What was asked about has been replaced, and the page is about to show the new state. */
class Stale extends Error {}

/**
 * Shows a message until the next action.
 * @param {string} text
 */
function say(text, isError = false) {
  Object.assign(part(document, "#message", HTMLElement), { textContent: text, className: isError ? "error" : "" });
}

let unfinishedTasks = 0;
let lastAction = Promise.resolve();

/**
 * Marks the page as busy until a task ends, and shows its failure.
 * @param {Promise<unknown>} task
 */
async function track(task) {
  document.body.ariaBusy = `${++unfinishedTasks > 0}`;
  try {
    await task;
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) reportError(error);
    if (!(error instanceof Stale)) say(error instanceof Error ? error.message : `${error}`, true);
  }
  document.body.ariaBusy = `${--unfinishedTasks > 0}`;
}

/**
 * Runs an action after those before it, since each may wait for data and starts from what the last has selected.
 * @param {() => unknown} action
 */
function act(action) {
  lastAction = track(lastAction.then(action));
}

/**
 * @param {string} label
 * @param {string} title
 * @param {(event: MouseEvent) => unknown} action
 */
function button(label, title, action) {
  const made = Object.assign(element("button", "", label), { type: "button", title });
  made.addEventListener("click", (event) => act(() => action(event)));
  return made;
}

/**
 * @param {HTMLElement} box
 * @param {string[]} keys
 * @param {(key: string, event: KeyboardEvent) => unknown} action
 */
function onKeys(box, keys, action) {
  box.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !keys.includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    act(() => action(event.key, event));
  });
}
