// The token view. Python decides every id, span and segment; this module only draws them, with
// textContent, and only the part that is on screen.

const LINE_HEIGHT = 26;
const CHARACTER_WIDTH = 9.4;
const PAUSE_MS = 350;
const RETRY_MS = 1500;
const SETTINGS = { mode: "text", blanks: true, disputes: false, ids: true };

const LEGEND = {
  shared: ["語", "tokens share a character"],
  special: ["<s>", "special token"],
  inserted: ["<s>", "inserted, stands for no text"],
  unknown: ["語", "unknown token"],
  dropped: ["abc", "dropped: no token stands for it"],
  damaged: ["abc", "some of its bytes are dropped"],
  truncated: ["abc", "cut off by the maximum length"],
};
const NAMES = {
  0x0: "NUL", 0xd: "CR", 0x1b: "ESC", 0xa0: "NBSP", 0xad: "SHY", 0x200b: "ZWSP", 0x200c: "ZWNJ",
  0x200d: "ZWJ", 0x200e: "LRM", 0x200f: "RLM", 0x202e: "RLO", 0xfe0f: "VS16", 0xfeff: "BOM",
};
const UNSEEN = String.raw`[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]`;
const INKLESS = new RegExp(`( +|${UNSEEN})`, "u");
const TO_ESCAPE = new RegExp(String.raw`\\|(?![ \n])${UNSEEN}`, "gu");
const NEEDS_ESCAPES = /(?![\n\t])[\p{Cc}\u200b\u202a-\u202e\u2066-\u2069\ufeff]/u;
const ESCAPE = /\\(?:([nrt0\\])|x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,6})\}|U([\da-fA-F]{8}))/g;
const SHORT_ESCAPES = { n: "\n", r: "\r", t: "\t", 0: "\0", "\\": "\\" };

// Data

function unpack(data) {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  const size = new DataView(bytes.buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + size)));
  const array = ([offset, length, width, running]) => {
    const Type = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[width];
    const steps = new Type(bytes.buffer, 4 + size + offset, length);
    if (!running) return steps;
    const totals = new Uint32Array(length);
    for (let i = 0, total = 0; i < length; i++) totals[i] = total += steps[i];
    return totals;
  };
  for (const panel of header.panels) {
    for (const [name, place] of Object.entries(panel.arrays ?? {})) panel[name] = array(place);
  }
  const text = new CodePoints(header.text);
  return { ...header, text, disputed: array(header.disputed), partial: text.length < header.characters };
}

/** How many of the sorted values are at most `value`. */
function countUpTo(values, value) {
  let low = 0;
  for (let high = values.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A string addressed as Python addresses it, where an emoji is one position and not two. */
class CodePoints {
  constructor(string) {
    this.string = string;
    this.wideUnits = Array.from(string.matchAll(/[\ud800-\udbff]/g), (match) => match.index);
    this.widePoints = this.wideUnits.map((unit, i) => unit - i);
    this.length = string.length - this.wideUnits.length;
  }
  unit(point) { return point + countUpTo(this.widePoints, point - 1); }
  point(unit) { return unit - countUpTo(this.wideUnits, unit - 1); }
  slice(start, end) { return this.string.slice(this.unit(start), this.unit(end)); }
}

const hex = (character, digits) => character.codePointAt(0).toString(16).padStart(digits, "0");
const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function escapeText(text) {
  return text.replace(TO_ESCAPE, (character) => {
    const short = Object.keys(SHORT_ESCAPES).find((key) => SHORT_ESCAPES[key] === character);
    if (short) return `\\${short}`;
    return character.length > 1 ? `\\U${hex(character, 8)}` : `\\u${hex(character, 4)}`;
  });
}

function unescapeText(text) {
  return text.replace(ESCAPE, (whole, short, ...digits) => {
    if (short) return SHORT_ESCAPES[short];
    const point = parseInt(digits.slice(0, 4).find(Boolean), 16);
    return point <= 0x10ffff ? String.fromCodePoint(point) : whole;
  });
}

// Drawing

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Append text so that every character shows, and none can reorder its neighbours. */
function write(parent, text, { oneLine = false } = {}) {
  text.split(INKLESS).forEach((part, i) => {
    if (i % 2 === 0) return part && parent.append(part);
    const blank = part[0] === " " ? "space" : !oneLine && { "\t": "tab", "\n": "newline" }[part];
    if (blank) return parent.append(make("i", i === 1 && part === " " && text !== " " ? "space leading" : blank, part));
    const ghost = make("i", "ghost", make("span", "", part));
    const name = { "\t": "TAB", "\n": "LF" }[part] ?? NAMES[part.codePointAt(0)];
    ghost.dataset.name = name ?? hex(part, 4).toUpperCase();
    parent.append(ghost);
  });
  return parent;
}

/** A scrolling list of blocks, of which only those in sight exist. */
class Blocks {
  constructor(className, label, viewport, afterDraw) {
    this.content = make("div");
    this.element = make("div", `tv-scroll ${className}`, this.content);
    this.element.tabIndex = 0;
    this.element.role = "group";
    this.element.ariaLabel = label;
    Object.assign(this, { viewport, afterDraw, top: 0, heights: [], shown: new Map() });
    this.element.onscroll = () => {
      this.top = this.element.scrollTop;
      this.refresh();
    };
  }

  /** `heights` are estimates, which `measure` corrects. */
  reset(heights, draw, first) {
    Object.assign(this, { heights, draw, shown: new Map() });
    if (first !== undefined) {
      this.top = this.offset(first);
      requestAnimationFrame(() => (this.element.scrollTop = this.top));
    }
    this.refresh(true);
  }

  offset(block) {
    let total = 0;
    for (let i = 0; i < block; i++) total += this.heights[i];
    return total;
  }

  refresh(force = false) {
    const { heights } = this;
    const total = this.offset(heights.length);
    const top = Math.min(this.top, Math.max(0, total - this.viewport));
    const shown = new Map();
    let [above, reached] = [0, 0];
    for (let i = 0; i < heights.length && reached < top + this.viewport + LINE_HEIGHT; i++) {
      reached += heights[i];
      if (reached < top - LINE_HEIGHT) above = reached;
      else shown.set(i, this.shown.get(i) ?? this.draw(i));
    }
    this.content.style.padding = `${above}px 0 ${total - reached}px`;
    if (!force && String([...shown.keys()]) === String([...this.shown.keys()])) return;
    this.shown = shown;
    this.content.replaceChildren(...shown.values());
    this.afterDraw();
    cancelAnimationFrame(this.measuring);
    if (heights.length > 1) this.measuring = requestAnimationFrame(() => this.measure());
  }

  measure() {
    if (!this.element.offsetHeight) return;
    let reached = this.offset(this.shown.keys().next().value ?? 0);
    let shift = 0;
    for (const [i, block] of this.shown) {
      reached += this.heights[i];
      if (reached <= this.top) shift += block.offsetHeight - this.heights[i];
      this.heights[i] = block.offsetHeight;
    }
    if (shift) this.element.scrollTop = this.top += shift;
    this.refresh();
  }

  get items() {
    return [...this.shown.values()].flatMap((block) => [...block.getElementsByClassName("t")]);
  }

  /** Scroll to the first item that `wanted` accepts, which is in `block`. */
  reveal(block, wanted) {
    if (!this.shown.has(block)) {
      this.top = this.offset(block);
      this.refresh();
    }
    const item = this.items.find(wanted);
    if (!item) return;
    const [frame, { top }] = [this.element.getBoundingClientRect(), item.getBoundingClientRect()];
    if (top < frame.top - 2 || top + 16 > frame.bottom) {
      this.element.scrollTop += top - frame.top - (frame.height - 20) / 2;
    }
    this.top = this.element.scrollTop;
    this.refresh();
  }
}

/** One tokenizer: its figures, its tokens and its ids. */
class Panel {
  constructor(view) {
    this.view = view;
    const relight = () => view.spot && this.light(view.spot);
    this.tokens = new Blocks("tv-tokens", "Tokens", 244, relight);
    this.ids = new Blocks("tv-ids", "Ids", 60, relight);
    this.ids.element.tabIndex = -1;
    this.name = make("span", "tv-name");
    this.figures = make("span", "tv-figures");
    this.notes = make("div", "tv-notes");
    const copy = (this.copy = make("button", "", "Copy ids"));
    copy.onclick = async () => {
      const { entry, ids } = this.data;
      await navigator.clipboard.writeText(`[${Array.from(entry, (i) => ids[i]).join(", ")}]`);
      copy.textContent = "Copied";
      setTimeout(() => (copy.textContent = "Copy ids"), 1200);
    };
    copy.hidden = !navigator.clipboard;
    this.foot = make("div", "tv-foot", this.ids.element, copy);
    const head = make("div", "tv-head", this.name, this.figures);
    this.element = make("section", "tv-panel", head, this.notes, this.tokens.element, this.foot);

    for (const { element } of [this.tokens, this.ids]) {
      // Not pointerover, which also fires when the keyboard scrolls tokens under a resting pointer.
      element.onpointermove = ({ target }) => {
        const spot = target.closest(".t")?.spot;
        if (spot !== view.spot) view.point(spot, target);
      };
      element.onpointerleave = element.onblur = () => view.point(null);
      element.onclick = (event) => view.select(event.target.closest(".t")?.spot);
    }
    this.tokens.element.onkeydown = (event) => this.press(event);
    this.tokens.element.onfocus = ({ target }) => target.matches(":focus-visible") && this.step(0);
  }

  show(data, width, caret) {
    this.data = data;
    this.element.style.setProperty("--color", data.color);
    this.name.textContent = data.label;
    this.name.title = this.element.ariaLabel = data.name;
    this.tokens.element.ariaLabel = `Tokens of ${data.label}; the arrow keys move through them`;
    this.notes.textContent = data.error ?? [
      data.unknown_tokens && counted(data.unknown_tokens, "unknown token"),
      data.dropped_characters && `${counted(data.dropped_characters, "character")} dropped`,
      ...data.warnings,
    ].filter(Boolean).join(" · ");
    this.figures.hidden = this.tokens.element.hidden = Boolean(data.error);
    this.foot.hidden = !data.tokens || !this.view.settings.ids;
    if (data.error) return;

    const density = data.bytes_per_token ? ` · ${data.bytes_per_token.toFixed(2)} bytes each` : "";
    const unit = data.tokens === 1 ? " token" : " tokens";
    this.figures.replaceChildren(make("b", "", number(data.tokens)), unit + density);
    this.showTokens(width - 34, caret);
    this.showIds(width - 78, caret);
    this.copy.disabled = this.view.data.partial;
  }

  /** Blocks end at line ends or, in a very long line, between tokens. */
  showTokens(width, caret) {
    const { text } = this.view.data;
    const { bounds, starts } = this.data;
    const perToken = this.view.settings.mode === "text" ? 0.3 : 3;
    const heights = [];
    this.edges = [0];
    for (let start = 0; start < text.length || !heights.length; start = this.edges.at(-1)) {
      const ahead = text.slice(start, start + 1200);
      const lineEnd = ahead.indexOf("\n", 160) + 1;
      let end = text.point(text.unit(start) + (lineEnd || ahead.length));
      if (!lineEnd && end < text.length) {
        const space = text.point(text.unit(start) + ahead.lastIndexOf(" "));
        const between = bounds[countUpTo(bounds, space > end - 100 ? space : end) - 1];
        if (between > start) end = between;
      }
      const lines = text.slice(start, end).replace(/\n$/, "").split("\n");
      const tokens = countUpTo(starts, end) - countUpTo(starts, start);
      const stretch = 1 + (perToken * tokens) / (end - start || 1);
      const rows = (line) => Math.ceil((line.length * stretch * CHARACTER_WIDTH) / width) || 1;
      heights.push(LINE_HEIGHT * lines.reduce((sum, line) => sum + rows(line), 0));
      this.edges.push(end);
    }
    const first = caret === undefined || heights.length < 2 ? undefined : this.blockAt(caret);
    this.tokens.reset(heights, (block) => this.drawBlock(block), first);
  }

  blockAt(position) {
    return Math.min(countUpTo(this.edges, position), this.edges.length - 1) - 1;
  }

  drawBlock(block) {
    const { bounds, firsts, roles } = this.data;
    const [from, to] = [this.edges[block], this.edges[block + 1]];
    const { mode } = this.view.settings;
    const element = make("div", mode === "text" ? "" : "chips");
    const isLast = block === this.edges.length - 2;
    let segment = countUpTo(bounds, from - 1);
    if (bounds[segment] > from) segment--;
    for (; segment < roles.length && (bounds[segment] < to || isLast); segment++) {
      const text = this.view.data.text.slice(Math.max(bounds[segment], from), Math.min(bounds[segment + 1], to));
      const [first, next] = [firsts[segment], firsts[segment + 1]];
      if (mode === "text" || (first === next && this.role(segment) !== "folded")) {
        // A line breaks before a token's leading space, not inside the token.
        if (first < next && text[0] === " ") element.append(make("wbr"));
        element.append(this.drawText(segment, text));
        continue;
      }
      for (let token = first; token < next && bounds[segment] >= from; token++) {
        const label = this.entry(token, mode === "ids" ? "ids" : "pieces");
        element.append(write(this.item(segment, token, "chip"), String(label), { oneLine: true }));
      }
      if (text.includes("\n")) element.append(make("br"));
    }
    return element;
  }

  drawText(segment, text) {
    const [first, next] = this.data.firsts.subarray(segment, segment + 2);
    const item = write(this.item(segment, undefined, /^\p{Mn}(?<!\ufe0f)/u.test(text) ? "mark" : ""), text);
    if (next - first > 1) item.dataset.count = next - first;
    if (!text) item.dataset.label = this.entry(first, "pieces").replace(/^ $/, "▁");
    return item;
  }

  showIds(width, caret) {
    const { ids, firsts, starts, entry: { length: tokens } } = this.data;
    const cell = String(ids.at(-1) ?? 0).length * 7 + 9;
    this.perRow = Math.max(1, Math.floor(width / cell));
    this.ids.element.style.setProperty("--cell", `${cell}px`);
    const drawRow = (row) => {
      const element = make("div");
      for (let token = row * this.perRow; token < Math.min(tokens, (row + 1) * this.perRow); token++) {
        const item = make("span", "t", this.entry(token, "ids"));
        item.spot = this.spot(countUpTo(firsts, token) - 1, token);
        element.append(item);
      }
      return element;
    };
    const rows = this.foot.hidden ? 0 : Math.ceil(tokens / this.perRow);
    const caretRow = Math.min(rows, Math.ceil(countUpTo(starts, caret - 1) / this.perRow));
    this.ids.reset(Array(rows).fill(20), drawRow, caret === undefined ? undefined : Math.max(0, caretRow - 3));
  }

  role(segment) { return this.view.data.roles[this.data.roles[segment]]; }
  entry(token, column) { return this.data[column][this.data.entry[token]]; }

  /** A whole segment, or one token of it. */
  spot(segment, token) {
    const { bounds, starts, ends } = this.data;
    const own = token !== undefined && ends[token] > starts[token];
    const [start, end] = own ? [starts[token], ends[token]] : [bounds[segment], bounds[segment + 1]];
    return { panel: this, segment, token, start, end };
  }

  item(segment, token, extra) {
    const spot = this.spot(segment, token);
    const disputed = countUpTo(this.view.data.disputed, spot.start) % 2 ? "disputed" : "";
    const hue = (this.data.skipped + (token ?? this.data.firsts[segment])) % 6;
    return Object.assign(make("span", `t c${hue} ${this.role(segment)} ${extra} ${disputed}`), { spot });
  }

  /** Whether an item of this panel shows the same stretch of text as `spot`. */
  matches(spot, { spot: own }) {
    if (!spot || !own) return false;
    if (spot.panel === this) {
      return own.segment === spot.segment && (own.token ?? spot.token) === (spot.token ?? own.token);
    }
    if (own.start < own.end) return own.start < spot.end && spot.start < own.end;
    return this.role(own.segment) !== "inserted" && spot.start <= own.start && own.start < spot.end;
  }

  light(spot) {
    for (const item of [...this.tokens.items, ...this.ids.items]) {
      item.classList.toggle("lit", this.matches(spot, item));
    }
  }

  /** Bring the stretch into sight, in every list but the one under the pointer. */
  follow(spot, source) {
    if (this.data.error || (spot.start === spot.end && spot.panel !== this)) return;
    const { ends, firsts, tokens } = this.data;
    const token = spot.panel === this ? (spot.token ?? firsts[spot.segment]) : countUpTo(ends, spot.start);
    const wanted = (item) => this.matches(spot, item);
    if (!this.tokens.element.contains(source)) this.tokens.reveal(this.blockAt(spot.start), wanted);
    if (!this.ids.element.contains(source) && !this.foot.hidden && token < tokens) {
      this.ids.reveal(Math.floor(token / this.perRow), wanted);
    }
  }

  press(event) {
    const by = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 10, ArrowUp: -10, End: 1e9, Home: -1e9 }[event.key];
    // An explanation may have scrolled the page away from the focus.
    if (by || event.key === "Escape") this.element.scrollIntoView({ block: "nearest" });
    if (by) this.step(by);
    else if (event.key === "Enter") this.view.select(this.view.spot);
    else if (event.key === "Escape") this.view.point(null);
    else return;
    event.preventDefault();
  }

  step(by) {
    const count = this.data.roles.length;
    if (!count) return;
    const from = this.view.spot?.panel === this ? this.view.spot : this.tokens.items[0].spot;
    this.view.point(this.spot(Math.max(0, Math.min(count - 1, from.segment + by))));
  }

  describe({ segment, token, start, end }) {
    const { firsts, starts, ends, entry, bytes, byteBounds } = this.data;
    const [first, next] = token === undefined ? firsts.subarray(segment, segment + 2) : [token, token + 1];
    const role = this.role(segment);
    const note = role === "folded" ? "whitespace that has no token" : LEGEND[role]?.[1];
    const span = (from, to) => `${this.view.data.origin + from}–${this.view.data.origin + to}`;
    if (first === next) return [make("p", "", `${span(start, end)}: ${note}`)];
    const table = make("table", "blanks", make("tr", "", ...["id", "piece", "bytes", "span", "kind"].map((name) => make("th", "", name))));
    for (let i = first; i < Math.min(next, first + 8); i++) {
      const own = bytes.subarray(byteBounds[entry[i]], byteBounds[entry[i] + 1]);
      const inHex = Array.from(own, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
      const kind = this.view.data.kinds[this.entry(i, "kinds")];
      const cells = [this.entry(i, "ids"), "", inHex, span(starts[i], ends[i]), kind];
      const row = make("tr", "", ...cells.map((cell) => make("td", "", cell)));
      write(row.children[1], this.entry(i, "pieces"), { oneLine: true });
      table.append(row);
    }
    const more = next - first > 8 ? `; ${next - first - 8} more` : "";
    return note ? [table, make("p", "", note + more)] : [table];
  }
}

/** The text box. A text area turns CR into LF, so such text is edited as escapes. */
class Box {
  constructor(onInput) {
    this.area = Object.assign(make("textarea"), { ariaLabel: "Text", placeholder: "Type or paste text", spellcheck: false });
    this.element = make("div", "tv-box", this.area);
    this.escapes = Object.assign(make("input"), { type: "checkbox" });
    this.toggle = make("label", "", this.escapes, "Escapes");
    this.toggle.title = String.raw`Read \r, \t, \xNN and \uNNNN in the box as characters. Stays on while the text has a carriage return.`;
    this.escapes.onchange = () => this.set(this.text, this.escapes.checked);
    this.area.oninput = () => {
      this.text = this.read(this.area.value);
      this.escapes.disabled = this.text.includes("\r");
      onInput();
    };
    this.area.onpaste = (event) => this.paste(event);
  }

  read(value) { return this.escapes.checked ? unescapeText(value) : value; }
  get caret() { return new CodePoints(this.read(this.area.value.slice(0, this.area.selectionEnd))).length; }

  set(text, escaped = NEEDS_ESCAPES.test(text)) {
    this.text = text;
    this.escapes.checked = escaped;
    this.escapes.disabled = text.includes("\r");
    this.area.value = escaped ? escapeText(text) : text;
  }

  /** What is pasted is taken as it is: a backslash in it never starts an escape. */
  paste(event) {
    const pasted = event.clipboardData.getData("text/plain");
    if (!this.escapes.checked && !NEEDS_ESCAPES.test(pasted)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.area;
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionEnd)].map((part) => this.read(part));
    const escaped = Boolean(before || after) || NEEDS_ESCAPES.test(pasted);
    this.set(before + pasted + after, escaped);
    this.area.selectionStart = this.area.selectionEnd = (escaped ? escapeText(before + pasted) : pasted).length;
    this.area.oninput();
  }
}

class TokenView {
  /** `host.ask` gets the data for an edit. `host.report` hears of a `pause`, new `settings` or a token to `select`. */
  constructor(parent, host = {}) {
    Object.assign(this, { host, panels: [], width: parent.clientWidth || 900 });
    this.settings = { ...SETTINGS };
    this.box = new Box(() => this.edited());
    this.counts = make("div", "tv-counts");
    this.size = make("span", "tv-size");
    this.grid = make("div", "tv-panels");
    this.end = make("div", "tv-end");
    this.legend = make("div", "tv-legend");
    this.tip = Object.assign(make("div", "tv-tip"), { hidden: true, role: "status" });
    this.top = make("div", "tv-top", this.box.element, this.counts);
    this.element = make("div", "tv mathjax_ignore", this.top, this.drawTools(), this.grid, this.legend, this.end, this.tip);
    // Keys typed here are not shortcuts of the page or notebook around the view.
    this.element.dataset.lmSuppressShortcuts = true;
    this.element.addEventListener("keydown", (event) => event.key !== "Tab" && event.stopPropagation());
    parent.append(this.element);
    new ResizeObserver(([{ contentRect: { width } }]) => {
      if (!width || width === this.width) return;
      this.width = width;
      requestAnimationFrame(() => this.draw());
    }).observe(this.element);
  }

  drawTools() {
    const change = (name, value) => {
      this.settings[name] = value;
      this.draw();
      if (this.data.draft) this.host.report?.("settings", { ...this.settings });
    };
    this.modes = make("div", "tv-modes");
    for (const label of ["Text", "Pieces", "Ids"]) {
      const button = Object.assign(make("button", "", label), { value: label.toLowerCase() });
      button.onclick = () => change("mode", button.value);
      this.modes.append(button);
    }
    const labels = { blanks: "Whitespace", disputes: "Disagreements", ids: "Id lists" };
    this.switches = {};
    const switches = Object.entries(labels).map(([name, label]) => {
      const input = Object.assign(make("input"), { type: "checkbox" });
      this.switches[name] = input;
      input.onchange = () => change(name, input.checked);
      return make("label", "", input, label);
    });
    return make("div", "tv-tools", this.modes, ...switches, this.box.toggle, this.size);
  }

  update(bytes, { answering = false } = {}) {
    const [shown, data] = [this.data, unpack(bytes)];
    const continues = data.draft && data.draft === shown?.draft;
    if (continues && (data.stamp < shown.stamp || (data.stamp === shown.stamp && !shown.partial))) return data;
    // The revision changes when Python sets the text. Otherwise the box may be ahead of the data.
    const replaced = data.draft && (!continues || data.revision !== shown.revision);
    if (replaced) {
      this.box.set(data.text.string);
      Object.assign(this, { unsent: false, failure: null, settings: { ...SETTINGS, ...data.settings } });
    }
    this.data = data;
    this.draw((answering || shown?.partial) && !replaced ? Math.max(0, this.box.caret - data.origin) : undefined);
    return data;
  }

  /** One edit travels at a time, so fast typing never queues up stale work. */
  async edited() {
    const { length } = new CodePoints(this.box.text);
    this.unsent = length <= this.data.limit;
    this.drawSize(length);
    if (this.sending) return;
    clearTimeout(this.pause);
    for (this.sending = true; this.unsent; ) {
      this.unsent = false;
      await this.ask({ text: this.box.text, caret: this.box.caret, revision: this.data.revision });
    }
    this.sending = false;
    this.pause = setTimeout(() => this.paused(), this.failure ? RETRY_MS : PAUSE_MS + length / 2000);
  }

  paused() {
    if (!this.element.isConnected) return;
    if (this.failure) this.edited();
    else if (this.host.report) this.host.report("pause", Date.now());
    else if (this.data.partial) this.ask({});
  }

  async ask(request) {
    try {
      this.update(await this.host.ask(request, this.data.draft), { answering: true });
      if (!this.failure) return;
      this.failure = null;
    } catch (error) {
      this.failure = error instanceof TypeError ? "The server cannot be reached; trying again." : error.message;
    }
    this.drawSize(new CodePoints(this.box.text).length);
  }

  select(spot) {
    if (!spot || !this.data.selectable) return;
    const { data } = spot.panel;
    const token = spot.token ?? data.firsts[spot.segment];
    if (token === data.firsts[spot.segment + 1]) return;
    this.host.report("select", { tokenizer: data.name, token: data.skipped + token });
    // The explanation comes under the view, which may end out of sight.
    setTimeout(() => this.end.scrollIntoView({ block: "nearest", behavior: "smooth" }), PAUSE_MS);
  }

  draw(caret) {
    const { data, settings } = this;
    this.point(null);
    const flags = { blanks: settings.blanks, disputes: settings.disputes, selectable: data.selectable };
    for (const [name, on] of Object.entries(flags)) this.element.classList.toggle(name, Boolean(on));
    for (const button of this.modes.children) button.ariaPressed = button.value === settings.mode;
    for (const [name, input] of Object.entries(this.switches)) input.checked = settings[name];
    this.box.element.hidden = this.box.toggle.hidden = !data.draft;
    this.top.hidden = !data.draft && (data.compact || data.panels.length < 2);
    this.drawSize(data.draft ? new CodePoints(this.box.text).length : data.text.length);
    this.drawCounts();

    while (this.panels.length > data.panels.length) this.panels.pop().element.remove();
    while (this.panels.length < data.panels.length) {
      this.panels.push(new Panel(this));
      this.grid.append(this.panels.at(-1).element);
    }
    const width = this.width > 720 && this.panels.length > 1 ? this.width / 2 - 8 : this.width;
    this.panels.forEach((panel, i) => panel.show(data.panels[i], width, caret));
    this.drawLegend();
    if (caret) requestAnimationFrame(() => this.followCaret(caret - 1));
    this.element.dataset.characters = data.characters;
  }

  followCaret(place) {
    for (const panel of this.panels.filter(({ data }) => !data.error)) {
      panel.tokens.reveal(panel.blockAt(place), (item) => item.spot.end > place);
    }
  }

  drawSize(length) {
    const over = length > this.data.limit;
    const refusal = over ? `; the limit is ${number(this.data.limit)}. Shorten the text.` : "";
    const outdated = this.failure && `These tokens are out of date. ${this.failure}`;
    this.size.textContent = outdated || counted(length, "character") + refusal;
    this.size.classList.toggle("over", Boolean(over || outdated));
  }

  drawCounts() {
    const working = this.data.panels.filter((panel) => !panel.error);
    const loses = (panel) => panel.unknown_tokens || panel.dropped_characters;
    const most = Math.max(1, ...working.map((panel) => panel.tokens));
    this.counts.replaceChildren(
      ...working.flatMap((panel) => {
        const bar = make("div", loses(panel) ? "tv-bar lossy" : "tv-bar");
        bar.style.cssText = `--color: ${panel.color}; width: ${(100 * panel.tokens) / most}%`;
        return [make("span", "", panel.label), bar, make("b", "", number(panel.tokens))];
      }),
    );
    if (working.some(loses)) this.counts.append(make("small", "", "Hatched: loses some text, so its count flatters it."));
  }

  drawLegend() {
    const used = (role) => this.data.panels.some((panel) => panel.roles?.includes(this.data.roles.indexOf(role)));
    this.legend.replaceChildren(
      ...Object.entries(LEGEND).filter(([role]) => used(role)).map(([role, [sample, meaning]]) => {
        const item = make("span", `t c0 ${role}`, sample);
        if (role === "shared") item.dataset.count = 3;
        return make("span", "", item, meaning);
      }),
    );
  }

  /** Light a stretch everywhere and describe it. `source` is the element under the pointer. */
  point(spot, source) {
    if (!spot && !this.spot) return;
    this.spot = spot;
    for (const panel of this.panels) {
      if (spot) panel.follow(spot, source ?? null);
      panel.light(spot);
    }
    const anchor = spot && (source?.closest(".t") ?? spot.panel.tokens.element.querySelector(".lit"));
    this.tip.hidden = !anchor;
    if (!anchor) return;
    this.tip.replaceChildren(...spot.panel.describe(spot));
    const [frame, { left, top, bottom }] = [this.element.getBoundingClientRect(), anchor.getClientRects()[0]];
    const below = bottom - frame.top + 8;
    const fits = below + this.tip.offsetHeight < frame.height || top - frame.top < this.tip.offsetHeight;
    const rightmost = spot.panel.element.getBoundingClientRect().right - this.tip.offsetWidth;
    this.tip.style.left = `${Math.max(0, Math.min(left, rightmost) - frame.left)}px`;
    this.tip.style.top = `${fits ? below : top - frame.top - this.tip.offsetHeight - 8}px`;
  }
}

// Hosts. Python appends the line that makes one of them the default export.

const mounted = new WeakMap();

async function post(request, draft) {
  const response = await fetch("tokens", { method: "POST", headers: { "X-Draft": draft }, body: JSON.stringify(request) });
  if (!response.ok) throw new Error(await response.text());
  return new Uint8Array(await response.arrayBuffer());
}

/** Typing that the page has yet to store waits in the tab's storage, should the view go first. */
const unsaved = {
  key: "tokenizer-explorer.unsaved",
  of({ box, data, saved }) {
    if (!data.draft || box.text === saved.text.string) return null;
    return { text: box.text, over: [saved.checksum, data.checksum] };
  },
  put(view) { sessionStorage.setItem(this.key, JSON.stringify(this.of(view))); },
  take() {
    const typed = JSON.parse(sessionStorage.getItem(this.key));
    sessionStorage.removeItem(this.key);
    return typed;
  },
  /** It is put back only over the text that it was typed over. */
  restore(view, typed) {
    if (!typed?.over.includes(view.data.checksum) || typed.text === view.box.text) return;
    view.box.set(typed.text);
    view.edited();
  },
};

export function streamlit({ parentElement, data, setTriggerValue }) {
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, new TokenView(parentElement.appendChild(make("div"))));
  }
  const view = mounted.get(parentElement);
  const { draft } = view.data ?? {};
  const typed = view.data ? unsaved.of(view) : null;
  view.host = { ask: post, report: setTriggerValue };
  view.saved = view.update(data);
  if (!view.data.draft) return;
  if (view.data.draft !== draft) unsaved.restore(view, typed ?? unsaved.take());
  window.onpagehide = () => unsaved.put(view);
  return () => {
    window.onpagehide = null;
    unsaved.put(view);
  };
}

export const widget = {
  render({ model, el }) {
    const waiting = new Map();
    const call = (request) => new Promise((resolve) => {
      const id = Math.random();
      waiting.set(id, resolve);
      model.send({ ...request, id });
    });
    model.on("msg:custom", (answer, [bytes]) => {
      waiting.get(answer.id)?.({ ...answer, bytes });
      waiting.delete(answer.id);
    });
    call({}).then(({ replaces, bytes }) => {
      el.append(make("style", "", `#${replaces} { display: none }`));
      new TokenView(el, { ask: async (request) => (await call(request)).bytes }).update(bytes);
    });
  },
};

export function page(parent, base64) {
  parent.replaceChildren();
  new TokenView(parent).update(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)));
}
