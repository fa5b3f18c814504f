// What only the browser can do: its clipboard, its keys, its theme and its canvas.

// What is asked for may still be being made.
function once(find, work, tries = 3000) {
  const found = find();
  found ? work(found) : tries && setTimeout(once, 20, find, work, tries - 1);
}
const whenConnected = (work) => once(() => window.did_handshake, work, Infinity);

// What was typed with no server to take it would be lost.
whenConnected(() => {
  const notice = Object.assign(document.createElement("div"), { className: "stopped", role: "alert" });
  notice.textContent =
    "The bench has stopped, or can't be reached. Your changes are kept: run hitlab bench again.";
  window.socket.on("disconnect", () => {
    for (const each of document.body.children) each.inert = each !== notice;
    document.body.append(notice);
  });
  window.socket.on("connect", () => {
    notice.remove();
    for (const each of document.body.children) each.inert = false;
  });
});

function sheetCell() {
  return document.activeElement.matches(".sheet .ag-cell") ? document.activeElement : null;
}

// A message of a megabyte is dropped, and its text is escaped twice on the way.
function tellSheet(name, detail) {
  const fits = new Blob([JSON.stringify(JSON.stringify(detail))]).size < 990000;
  const event = fits ? new CustomEvent(name, { detail }) : new CustomEvent("toomuch");
  document.querySelector(".sheet").dispatchEvent(event);
  return fits;
}

// The grid's own event comes a moment later, and so after a quick click on Save.
window.cellTyped = ({ data, colDef, newValue }) => {
  const detail = { line: data.line, layout: data.layout, column: colDef.field, text: newValue ?? "" };
  if (data[detail.column] === detail.text || !tellSheet("celltyped", detail)) return false;
  data[detail.column] = detail.text;
  return true;
};

function placeOf(cell) {
  return { line: cell.closest(".ag-row").getAttribute("row-id"), column: cell.getAttribute("col-id") };
}

document.addEventListener("focusin", () => sheetCell() && tellSheet("cellpicked", placeOf(sheetCell())));

document.addEventListener("paste", (event) => {
  const cell = sheetCell();
  if (!cell) return;
  event.preventDefault();
  tellSheet("cellspasted", { ...placeOf(cell), text: event.clipboardData.getData("text/plain") });
});

document.addEventListener("copy", (event) => {
  if (!sheetCell()) return;
  event.preventDefault();
  const text = sheetCell().textContent.replaceAll(" ↵ ", "\n");
  event.clipboardData.setData("text/plain", text.includes("\n") ? `"${text.replaceAll('"', '""')}"` : text);
});

// Marking cells, which the free grid can't. A range is [top, left, bottom, right].
let marked = [];
let anchor = null;
let isDragging = false;
const markingGrid = () => getElement(document.querySelector(".marking .nicegui-aggrid"))?.api;
window.isMarked = ({ data, colDef }, x = parseInt(colDef.field.slice(1))) =>
  marked[0] <= data.line && data.line <= marked[2] && marked[1] <= x && x <= marked[3];
window.showMarked = (range) => {
  marked = range;
  if (![0, 2].some((n) => range[n] === anchor?.[0]) || ![1, 3].some((n) => range[n] === anchor?.[1])) anchor = null;
  if (document.querySelector(".marking .ag-cell")) markingGrid().refreshCells();
};

function markTo(event) {
  const cell = event.target.closest?.(".marking .ag-cell:not(.number)");
  if (!cell || event.buttons !== 1 || (event.type === "mouseover" && !isDragging)) return;
  const at = [+placeOf(cell).line, +placeOf(cell).column.slice(1)];
  if (!isDragging) anchor = event.shiftKey ? (anchor ?? marked) : at;
  isDragging = true;
  showMarked([Math.min, Math.max].flatMap((end) => [0, 1].map((n) => end(anchor[n], at[n]))));
}
document.addEventListener("mousedown", markTo);
document.addEventListener("mouseover", markTo);
document.addEventListener("mouseup", () => {
  if (isDragging) document.querySelector(".marking").dispatchEvent(new CustomEvent("marked", { detail: marked }));
  isDragging = false;
});

let typedIn = null; // the field with text that isn't taken yet
document.addEventListener("input", (event) => (typedIn = event.target), true);
document.addEventListener("change", () => (typedIn = null), true);

window.focusIfLost = (id) => document.activeElement === document.body && getHtmlElement(id)?.focus();
window.showField = (id) => once(() => getHtmlElement(id)?.checkVisibility(), () => focusIfLost(id), 50);
window.showCell = (line, column) => {
  const grid = () => document.querySelector(".sheet .ag-cell")?.closest(".nicegui-aggrid");
  once(() => grid() && getElement(grid()).api, (api) => {
    const row = api.getRowNode(line)?.rowIndex ?? 0;
    api.ensureIndexVisible(row);
    api.ensureColumnVisible(column);
    api.setFocusedCell(row, column);
  });
};

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector(".dialog")) return;
  const action = { s: "save", y: "redo", z: event.shiftKey ? "redo" : "undo" }[event.key.toLowerCase()];
  const typing = document.activeElement === typedIn || document.activeElement.matches(".sheet input");
  if (!action || (typing && action !== "save")) return;
  event.preventDefault();
  if (typing) {
    const place = document.activeElement.closest(".ag-cell") ?? document.activeElement;
    document.activeElement.blur(); // so that what was typed is saved too
    place.focus();
  }
  emitEvent("shortcut", action);
}, true);

// A cookie, since each run has another port, and so other storage.
window.toggleDark = () => {
  Quasar.Dark.toggle();
  document.cookie = `hitlab-dark=${Quasar.Dark.isActive}; max-age=31536000; path=/; samesite=strict`;
};
const dark = document.cookie.match(/hitlab-dark=(\w+)/);
if (dark) whenConnected(() => Quasar.Dark.set(dark[1] === "true"));

let wasDark = false;
function tellTheme() {
  const dark = document.body.classList.contains("body--dark");
  if (dark !== wasDark) whenConnected(() => emitEvent("theme", dark));
  wasDark = dark;
}
new MutationObserver(tellTheme).observe(document.body, { attributeFilter: ["class"] });
tellTheme();

const toDraw = new Map();
window.drawChart = (id, options) => {
  options.tooltip.formatter = (item) => item.data.tip;
  toDraw.set(id, options);
  once(() => getElement(id)?.chart?.getModel(), () => {
    if (toDraw.has(id)) getElement(id).chart.setOption(toDraw.get(id), { replaceMerge: "series" });
    toDraw.delete(id);
  });
};

window.downloadChart = (id, name) => {
  const chart = getElement(id).chart;
  const { subtext, left, top } = chart.getOption().title[0];
  chart.setOption({ title: { subtext: subtext.replace(/ Click .*/, ""), left: 4, top: 3 } });
  const href = chart.getDataURL({ pixelRatio: 2 });
  chart.setOption({ title: { subtext, left, top } });
  Object.assign(document.createElement("a"), { href, download: name }).click();
};
