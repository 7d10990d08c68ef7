// Conveniences only: every page works without this script.

const POLL_MILLISECONDS = 3000;
// The portal keeps a page's answers for an hour, which may have begun long before this page was shown.
const LINK_TRUST_MILLISECONDS = 60_000;

/**
 * @param {() => string} text
 * @returns {HTMLButtonElement}
 */
function copyButton(text) {
  const { copyLabel = "", copiedLabel = "" } = document.body.dataset;
  const button = document.createElement("button");
  button.type = "button";
  button.className = "secondary copy";
  button.textContent = copyLabel;
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(text());
    button.textContent = copiedLabel;
    setTimeout(() => (button.textContent = copyLabel), 2000);
  });
  return button;
}

/** @returns {void} */
function addCopyButtons() {
  // Browsers offer the clipboard on https and localhost alone.
  if (!navigator.clipboard) return;
  for (const block of document.querySelectorAll(".copyable")) {
    block.append(copyButton(() => block.querySelector("code")?.textContent ?? ""));
  }
  for (const row of document.querySelectorAll("[data-copy-from]")) {
    const source = document.getElementById(row.getAttribute("data-copy-from") ?? "");
    if (source instanceof HTMLTextAreaElement) row.append(copyButton(() => source.value));
  }
}

/** @returns {void} */
function addPrintButton() {
  const row = document.querySelector("[data-print]");
  const button = Object.assign(document.createElement("button"), { type: "button", className: "secondary" });
  button.textContent = row?.getAttribute("data-print") ?? "";
  button.addEventListener("click", () => print());
  row?.append(button);
}

/**
 * A link to another form takes along what was typed into this one.
 * @returns {void}
 */
function carryFieldsIntoLinks() {
  for (const link of document.links) {
    const field = document.getElementById(link.dataset.withField ?? "");
    if (!(field instanceof HTMLInputElement)) continue;
    field.addEventListener("input", () => (link.search = String(new URLSearchParams({ [field.name]: field.value }))));
  }
}

/**
 * Follows a page whose state changes on the server: reloads on a new state, else updates its status.
 * @returns {Promise<void>}
 */
async function followLiveState() {
  const state = document.getElementById("live")?.dataset.live;
  if (!state) return;
  for (let round = 0; ; round++) {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS * Math.min(1 + round / 40, 10)));
    const response = document.hidden ? null : await fetch(location.pathname).catch(() => null);
    if (!response?.ok) continue;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (fresh.getElementById("live")?.dataset.live !== state) return location.replace(location.pathname);
    const [shown, latest] = [document, fresh].map((page) => page.getElementById("status"));
    if (shown && latest && shown.textContent !== latest.textContent) shown.replaceChildren(...latest.childNodes);
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {boolean} Whether it holds an answer that the portal has not seen yet.
 */
function isEdited(form) {
  return [...form.elements].some((field) => {
    if (field instanceof HTMLSelectElement) return [...field.options].some((option) => option.selected && !option.defaultSelected && option.index > 0);
    if (field instanceof HTMLInputElement && field.checked !== field.defaultChecked) return true;
    const isTyped = field instanceof HTMLTextAreaElement || (field instanceof HTMLInputElement && !/radio|checkbox|file/.test(field.type));
    return isTyped && field.value !== field.defaultValue.replaceAll("\r\n", "\n");
  });
}

/**
 * Makes the language switch send the form, unless its link leads to the same answers anyway.
 * @returns {void}
 */
function keepAnswersAcrossLanguages() {
  const shownAt = Date.now();
  const posted = [...document.forms].filter((form) => form.method === "post");
  const main = document.querySelector(".languages noscript") && posted.find((form) => form.matches("#form"));
  /** @type {HTMLFormElement | undefined} */
  let lastEdited;
  for (const form of posted) form.addEventListener("input", () => (lastEdited = form));
  for (const link of document.querySelectorAll(".languages a")) {
    link.addEventListener("click", (event) => {
      const mayHaveExpired = location.search.includes("form=") && Date.now() - shownAt > LINK_TRUST_MILLISECONDS;
      const form = lastEdited ?? posted.find(isEdited) ?? (mayHaveExpired ? main : null);
      if (!form) return;
      event.preventDefault();
      const switcher = Object.assign(document.createElement("button"), { name: "switch_language", hidden: true });
      switcher.value = link.getAttribute("hreflang") ?? "";
      switcher.formNoValidate = true;
      form.append(switcher);
      form.requestSubmit(switcher);
    });
  }
}

/**
 * Back may restore a page whose form was sent. Sending it again is then meant, and no double click.
 * @returns {void}
 */
function renewKeysAfterBack() {
  addEventListener("pageshow", (event) => {
    if (!event.persisted) return;
    for (const key of document.querySelectorAll("input[name=key]")) key.setAttribute("value", `${key.getAttribute("value")}+`);
  });
}

addCopyButtons();
addPrintButton();
carryFieldsIntoLinks();
void followLiveState();
keepAnswersAcrossLanguages();
renewKeysAfterBack();
