// Visits what the bench's page offers, and tells what it saw. It runs in the page, since a
// round trip from the test for each of some hundreds of clicks would take minutes.
() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((x) => x.checkVisibility());
  const one = (selector, root) => all(selector, root)[0];
  const labelOf = (field) => field.querySelector(".q-field__label")?.textContent ?? field.querySelector("[aria-label]")?.ariaLabel;

  async function until(what, found) {
    for (const end = Date.now() + 30_000; Date.now() < end; await new Promise((go) => setTimeout(go, 10))) {
      const result = found();
      if (result) return result;
    }
    throw new Error(`waited in vain for ${what}`);
  }

  function menuOf(field) {
    const { options, $refs } = getElement(field.querySelector("[role=combobox]"));
    const isPicked = (option) => $refs.qRef.modelValue?.value === option.value;
    return { options, isPicked, pick: $refs.qRef.toggleOption, close: $refs.qRef.hidePopup };
  }

  // A long menu draws only the options in view, so the rest are taken from its list.
  // One that comes again with the same options is opened only once.
  const opened = new Set();
  async function labelsIn(field) {
    const menu = menuOf(field);
    const labels = menu.options.map((x) => x.label), key = JSON.stringify([labelOf(field), labels]);
    if (!labels.length || opened.has(key)) return labels;
    opened.add(key);
    field.querySelector(".q-field__control").click();
    await until(`the menu ${labelOf(field)}`, () => one("[role=option]"));
    const drawn = all("[role=option]").map((x) => x.textContent);
    menu.close();
    await until(`the menu ${labelOf(field)} to close`, () => !one("[role=option]"));
    return [...new Set([...labels, ...drawn])];
  }

  async function everythingIn(root) {
    for (let fold; (fold = one(".q-expansion-item--collapsed", root)); ) {
      fold.querySelector(".q-item").click();
      await until(`the fold ${fold.innerText}`, () => one(".q-expansion-item__content > * > *", fold));
    }
    const menus = [];
    for (const field of all(".q-select", root)) menus.push([labelOf(field), await labelsIn(field)]);
    const hints = all("[title], [placeholder]", root).map((x) => `${x.title} ${x.placeholder ?? ""}`);
    return { menus, words: [root.innerText, ...hints].join("\n") };
  }

  async function panes() {
    const seen = {}, pane = one(".pane"), first = () => pane.querySelector(".stack > .stack");
    for (const tab of all(".rail [role=tab]")) {
      const before = first();
      if (tab.ariaSelected !== "true") {
        tab.click();
        await until(`the pane ${tab.innerText}`, () => first() && first() !== before);
      }
      seen[tab.querySelector(".q-tab__label").textContent] = await everythingIn(pane);
    }
    return seen;
  }

  const field = (label, root) => all(".q-select", root).find((x) => labelOf(x) === label);

  async function goalForms() {
    const seen = {}, dialog = await until("the goal's form", () => one(".dialog")), about = menuOf(field("About", dialog));
    for (const option of about.options) {
      const before = field("Figure", dialog);
      if (!about.isPicked(option)) {
        about.pick(option);
        await until(`the goal form ${option.label}`, () => ![before, undefined].includes(field("Figure", dialog)));
      }
      seen[option.label] = await everythingIn(dialog);
    }
    return seen;
  }

  function picture() {
    const drawn = one(".views .nicegui-echart");
    if (!drawn) return one(".views .chart")?.innerText || one(".views .failure")?.innerText;
    return getElement(drawn)?.chart?.getModel()?.option.title?.[0]?.text;
  }

  // Each view has a chart of its own, and each figure a title, so the last one can't pass for it.
  async function after(what, act) {
    const now = () => `${one(".views .nicegui-echart")?.id} ${picture()}`, before = now();
    act();
    return until(what, () => now() !== before && picture());
  }

  async function views() {
    const seen = {}, root = one(".views"), more = menuOf(field("More views", root));
    const ways = [
      ...all("[role=tab]", root).map((x) => [x.innerText, () => x.ariaSelected === "true", () => x.click()]),
      ...more.options.map((x) => [x.label, () => more.isPicked(x), () => more.pick(x)]),
    ];
    await until("the first view", picture);
    for (const [name, isOpen, open] of ways) {
      const pictures = [isOpen() ? picture() : await after(`the view ${name}`, open)];
      seen[name] = { ...(await everythingIn(root)), pictures, faults: [] };
      const figures = () => [field("Figure", root), field("Measure", root)].filter(Boolean).map(menuOf)[0];
      const others = figures()?.options.filter((x) => !figures().isPicked(x)) ?? [];
      const noteFaults = () => seen[name].faults.push(...all(".failure", root).map((x) => x.innerText).filter(Boolean));
      noteFaults();
      for (const option of others) {
        pictures.push(await after(`${option.label} in ${name}`, () => figures().pick(option)));
        noteFaults();
      }
    }
    return seen;
  }

  window.visit = { panes, goalForms, views };
}
