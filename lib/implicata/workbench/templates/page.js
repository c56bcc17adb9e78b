// What tables and graphs do. The handlers sit on the document, so they also serve whatever is shown later.
if (!window.implicata) {
  window.implicata = true;
  const all = (node, selector) => [...node.querySelectorAll(selector)];
  const on = (type, selector, handle) => document.addEventListener(type, event => {
    const target = event.target.closest?.(`.implicata ${selector}`);
    if (target) handle(target, event);
  });
  const moveClass = (name, within, nodes) => {
    for (const node of all(within, `.${name}`)) node.classList.remove(name);
    for (const node of nodes) node.classList.add(name);
  };

  // Reading cells
  const fold = text => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").toLowerCase();
  const terms = query => [...fold(query).matchAll(/["“]([^"”]+)["”]?|[^ "“”]+/g)].map(m => m[1] ?? m[0]);
  const valueOf = cell => cell.classList.contains("out") ? "" : cell.dataset.v ?? cell.textContent.trim();
  const inProof = (cell, selector) =>
    all(cell.querySelector("template")?.content ?? new DocumentFragment(), selector).map(n => n.textContent);
  const folded = new WeakMap();
  const everything = node => {
    if (!folded.has(node)) {
      folded.set(node, fold([node.dataset.v ?? node.textContent, ...inProof(node, "b, q, cite")].join("\0")));
    }
    return node.classList.contains("out") ? "" : folded.get(node);
  };
  const numberOf = cell => valueOf(cell) && (cell.dataset.n ?? (cell.matches(".number") && valueOf(cell)))
    ? Number((cell.dataset.n ?? valueOf(cell)).replace("inf", "Infinity")) : NaN;

  // Filtering. A typed bound is the stretch that it covers: 2019 is every day of that year.
  const SCALES = { thousand: 1e3, million: 1e6, billion: 1e9 };
  const bound = (typed, units, otherUnit) => {
    if (units === "date") {
      const digits = /^\d{4}(-\d\d){0,2}$/.test(typed) && typed.replaceAll("-", "");
      return digits && { kind: "", low: +digits.padEnd(8, "0"), high: +digits.padEnd(8, "9") };
    }
    const [, figure, scale, unit = otherUnit ?? ""] =
      typed.match(/^(-?\.?\d[\d,.]*(?:e-?\d+)?) ?(thousand|million|billion)? ?(\D.*)?$/) ?? [];
    const known = Object.entries(units).find(([name]) => fold(name) === unit)?.[1];
    const size = known && Number(figure?.replaceAll(",", "")) * (SCALES[scale] ?? 1) * known[1] + known[2];
    const slack = Math.abs(size) * 1e-12;
    return Number.isFinite(size) && { kind: known[0], low: size - slack, high: size + slack, unit };
  };
  const comparison = (query, units) => {
    const [, sign = "=", rest] = query.match(/^([<>]=?|=)? ?(.*)$/), one = bound(rest, units);
    const ends = rest.split(/\.\.|–| to | - /.test(rest) ? / ?(?:\.\.|–| to | - ) ?/ : /(?<=\d)-/);
    const high = one || (ends.length === 2 && bound(ends[1], units));
    const low = one || (high && bound(ends[0], units, high.unit));
    const holds = { "<": n => n < low.low, "<=": n => n <= high.high, ">": n => n > high.high,
      ">=": n => n >= low.low, "=": n => n >= low.low && n <= high.high }[sign];
    return low && (cell => (cell.dataset.k ?? "") === low.kind && holds(numberOf(cell)));
  };
  const filter = (typed, header) => {
    const query = fold(typed).trim(), words = terms(query), units = header.dataset.units;
    const values = cell => valueOf(cell) ? [valueOf(cell), ...inProof(cell, ".also")].map(fold) : [];
    const compare = units && comparison(query, JSON.parse(units));
    if (query === "*" || query === "=") return cell => Boolean(valueOf(cell)) === (query === "*");
    if (compare || query[0] === "=") {
      return cell => (compare && compare(cell)) || values(cell).includes(query.replace(/^= ?/, ""));
    }
    return cell => words.every(word => values(cell).some(value => value.includes(word)));
  };
  const tell = (box, items, noun, asked) => {
    const shown = items.filter(item => !item.hidden).length.toLocaleString("en");
    box.querySelector(".count").textContent =
      asked.length ? `${shown} of ${items.length.toLocaleString("en")} ${noun} match: ${asked.join("; ")}.` : "";
  };
  const narrowRows = box => {
    const { tHead, tBodies } = box.querySelector("table"), rows = [...tBodies[0].rows];
    const search = box.querySelector(".search").value.trim(), words = terms(search), hits = [];
    const [least = 0, most = 1] = all(box, ".sure input").map((input, at) => +(input.value || at));
    const asked = words.length ? [`“${search}”`] : [], tests = [], rated = least > 0 || most < 1;
    all(tHead, "input").forEach(({ value }, at) => {
      const header = tHead.rows[0].cells[at];
      if (value.trim()) {
        tests.push([at, filter(value, header)]);
        asked.push(`${header.textContent} ${value.trim()}`);
      }
    });
    if (rated) asked.push(`only cells with confidence from ${least} to ${most}`);
    for (const row of rows) {
      const cells = [...row.cells], sure = cells.filter(cell => cell.dataset.c);
      const kept = sure.filter(c => !c.classList.toggle("out", c.dataset.c < least || c.dataset.c > most));
      const found = words.map(word => cells.filter(cell => everything(cell).includes(word)));
      row.hidden = (rated && !kept.length) || found.some(each => !each.length)
        || !tests.every(([at, test]) => test(cells[at]));
      // Many cells may quote one sentence, so it marks them only if no value has the word.
      for (const [at, each] of row.hidden ? [] : found.entries()) {
        const own = each.filter(cell => fold([cell.textContent, ...inProof(cell, "b")].join(" ")).includes(words[at]));
        hits.push(...(own.length ? own : each));
      }
    }
    moveClass("hit", box, hits);
    tell(box, rows, "rows", asked);
    const choice = [".hit", ".picked", ""].map(look => box.querySelector(`tr:not([hidden]) > ${look}[tabindex]:not(.out)`));
    if (box.querySelector(".proof")) pick(box, choice.find(Boolean));
  };
  const narrowTexts = box => {
    const search = box.querySelector(".search").value.trim(), words = terms(search), texts = all(box, ".one");
    for (const text of texts) text.hidden = !words.every(word => everything(text).includes(word));
    for (const others of all(box, ".others")) others.open = words.length > 0;
    tell(box, texts, "texts", words.length ? [`“${search}”`] : []);
  };
  const waiting = new WeakMap();
  on("input", ":is(.table, .texts)", box => {
    const narrow = () => (box.matches(".table") ? narrowRows : narrowTexts)(box);
    clearTimeout(waiting.get(box));
    // A large table waits for a pause in the typing.
    if (box.querySelectorAll("td").length > 15000) waiting.set(box, setTimeout(narrow, 200));
    else narrow();
  });

  // Sorting. Whichever way, other units follow the usual one, then come words, and then blanks.
  const collator = new Intl.Collator("en", { numeric: true });
  on("click", ".table th:has(button)", header => {
    const body = header.closest("table").tBodies[0], sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const keyed = [...body.rows].map(row => {
      const cell = row.cells[header.cellIndex], words = valueOf(cell), number = numberOf(cell);
      return { row, words, number, group: !words ? "2" : Number.isNaN(number) ? "1" : `0${cell.dataset.k ?? ""}` };
    });
    keyed.sort((a, b) =>
      collator.compare(a.group, b.group) || sign * (a.number - b.number || collator.compare(a.words, b.words)));
    body.replaceChildren();  // moving rows within a table is far slower than filling an empty one
    for (const { row } of keyed) body.append(row);
  });

  // Choosing a cell
  const pick = (box, cell) => {
    const [about, why] = box.querySelector(".proof").children;
    moveClass("picked", box, cell ? [cell] : []);
    for (const other of all(box, "td[tabindex='0']")) other.tabIndex = -1;
    for (const part of [about, why]) part.replaceChildren();
    if (!cell) return;
    cell.tabIndex = 0;
    const column = cell.closest("table").rows[0].cells[cell.cellIndex];
    about.append(`${column.textContent} of ${cell.parentNode.cells[0].textContent}`);
    why.append(cell.querySelector("template").content.cloneNode(true));
  };
  const choose = cell => {
    const box = cell.closest(".table");
    pick(box, cell);
    for (const node of [box.querySelector(".proof"), cell]) node.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  on("click", "td[tabindex]", choose);
  on("keyup", "td[tabindex]", (cell, event) => event.key === "Tab" && choose(cell));
  on("keydown", "td[tabindex]", (cell, event) => {
    const sideways = /Left|Right/.test(event.key), step = /Right|Down/.test(event.key) ? 1 : -1;
    if (!/^(Arrow|Enter$| $)/.test(event.key)) return;
    const rows = all(cell.closest("tbody"), "tr:not([hidden])");
    const line = (sideways ? [...cell.parentNode.cells] : rows.map(row => row.cells[cell.cellIndex]))
      .filter(other => other.matches("[tabindex]:not(.out)"));
    const next = (event.key.startsWith("Arrow") && line[line.indexOf(cell) + step]) || cell;
    event.preventDefault();
    next.focus({ preventScroll: true });
    choose(next);
  });

  // The download. As in the CSV files of a run, what a spreadsheet would run gets an apostrophe.
  const shownRows = box => all(box, ".rows tr:not([hidden], .filters)");
  on("click", ".download", button => {
    const box = button.closest(".table");
    const field = text => `"${(/^'*([\t\r]|[ \n]*[=+\-@])/.test(text) && !/^-\d+(\.\d+)?$/.test(text) ? "'" : "")
      + text.replaceAll('"', '""')}"`;
    const lines = shownRows(box).map(row => [...row.cells].map(cell => field(valueOf(cell))).join(",") + "\n");
    const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: `${box.dataset.name}-shown.csv` }).click();
  });

  // From a doubt or a reason to its rows of a graph. A text may be drawn twice, so the nearest drawing counts.
  const rowsMeant = link => {
    const ids = link.dataset.rows?.split(" ") ?? [link.getAttribute("href").replace(/.*#/, "")];
    const find = within => ids.map(id => within?.querySelector(`[id="${id}"]`)).filter(Boolean);
    return [link.closest(".drawing"), document].map(find).find(rows => rows.length) ?? [];
  };
  document.addEventListener("click", event => {
    const link = event.target.closest?.(".implicata a.to"), rows = link ? rowsMeant(link) : [];
    if (!rows.length) return;
    event.preventDefault();
    event.stopPropagation();  // or JupyterLab would follow the link too
    for (let node = rows[0]; (node = node.parentNode.closest("details"));) {
      Object.assign(node, { open: true, hidden: false });
    }
    moveClass("meant", document, rows);
    rows[0].tabIndex = -1;
    rows[0].focus({ preventScroll: true });
    rows[0].scrollIntoView({ block: "center" });
  }, true);
  for (const type of ["mouseover", "focusin"]) {
    on(type, ".step-graph a.to", link => moveClass("meant", link.closest(".step-graph"), rowsMeant(link)));
  }
  on("click", ".unfold", button => {
    const folds = all(button.closest(".texts"), "details:not([hidden])"), open = folds.some(fold => !fold.open);
    for (const fold of folds) fold.open = open;
  });

  // Here the keys belong to our controls, and not to the notebook around them. JupyterLab heeds this
  // attribute only on the focused element itself.
  addEventListener("keydown", ({ target, ctrlKey, metaKey }) => {
    if (target.closest?.(".implicata, .implicata-explorer")) {
      target.toggleAttribute("data-lm-suppress-shortcuts", !ctrlKey && !metaKey);
    }
  }, true);
  document.addEventListener("keydown", event => {  // a letter presses its button
    const isPlain = /^[a-z]$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
    const button = isPlain && event.target.closest?.(".implicata-keys")?.querySelector(`.key-${event.key}`);
    if (!button) return;
    event.preventDefault();
    button.click();
  });

  // Printing. A table that is wider than the page is printed in bands, each with the first column.
  const PAGE = 100, WIDEST = 22;  // characters
  const bands = box => {
    const rows = shownRows(box), found = [];
    const widths = [...rows[0]?.cells ?? []].map((_, at) => 3 + Math.min(WIDEST, Math.max(
      ...rows.flatMap(row => row.cells[at].textContent.split(/(?<=_)|\s/).map(word => word.length)))));
    let left = 0;
    widths.slice(1).forEach((width, at) => {
      if (width > left) left = PAGE - widths[0], found.push([0]);
      found.at(-1).push(at + 1);
      left -= width;
    });
    return found.length < 2 ? [] : found.map(columns => {
      const band = Object.assign(document.createElement("table"), { className: "band" });
      const [head, body] = [band.createTHead(), band.createTBody()];
      for (const row of rows) {
        const copy = (row === rows[0] ? head : body).appendChild(document.createElement("tr"));
        copy.append(...columns.map(at => row.cells[at].cloneNode(true)));
      }
      return band;
    });
  };
  const opened = [], MOST_OPENED = 20;
  addEventListener("beforeprint", () => {
    for (const box of all(document, ".implicata .table:not(:has(.band))")) {
      box.querySelector(".rows")?.after(...bands(box));
    }
    for (const box of all(document, ".implicata .texts")) {
      opened.push(...all(box, ".one:not([hidden])").slice(0, MOST_OPENED).filter(text => !text.open));
    }
    for (const text of opened) text.open = true;
  });
  addEventListener("afterprint", () => {
    for (const band of all(document, ".implicata .band")) band.remove();
    for (const text of opened.splice(0)) text.open = false;
  });
}
