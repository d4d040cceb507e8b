'use strict';
// The viewer of a trace. All that comes from the user enters the page as text nodes.

const CONTEXT = 3; // the unchanged lines that stay beside a change
const BATCH = 400; // the lines that are drawn at once; more follow as the reader scrolls
const LONG_LINE = 4000; // the characters of a line that are drawn before a click

const byId = id => document.getElementById(id);
const {rows, first, sides, packs} = JSON.parse(byId('data').textContent);
const [search, chosenFunction, order, notable, layout, unfold, list, pane] =
  ['search', 'function', 'order', 'notable', 'layout', 'unfold', 'passes', 'ir'].map(byId);
let open = first; // the number of the row that is shown
let listed = []; // the numbers of the rows in the list
let drawing = 0; // tells a drawing that it has been overtaken
let scrolling; // the observer that draws more lines

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function button(className, label, onclick) {
  return Object.assign(element('button', className, label), {onclick});
}

async function unpack(index) {
  const binary = atob(packs[index]), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

const sought = () => search.value.trim().toLowerCase();
const isSought = text => text.toLowerCase().includes(sought());
const largestFirst = counts => Object.entries(counts ?? {}).sort((a, b) => b[1] - a[1]);

// deltas returns the operations that came and went, with those that are searched for first.
function deltas(row) {
  const all = [
    ...largestFirst(row.Came).map(([op, n]) => element('ins', '', `${op} +${n} `)),
    ...largestFirst(row.Went).map(([op, n]) => element('del', '', `${op} −${n} `)),
  ];
  return all.sort((a, b) => isSought(b.textContent) - isSought(a.textContent));
}

function isListed(row) {
  const name = chosenFunction.value;
  const matters = row.Notable && (!name || row.Status === 'failed' || row.Functions?.includes(name));
  const words = [row.Text || row.Label, ...Object.keys({...row.Came, ...row.Went}), ...row.Functions ?? []];
  return (!notable.checked || matters) && words.some(isSought);
}

function drawList() {
  listed = [...rows.keys()].filter(number => isListed(rows[number]));
  if (order.value === 'time') listed.sort((a, b) => rows[b].Seconds - rows[a].Seconds);
  list.replaceChildren(...listed.map(number => {
    const row = rows[number], changes = deltas(row);
    const item = element('div', row.Status === 'failed' ? 'failed' : row.Notable ? '' : 'idle',
      element('span', 'figure', number || ''), element('code', '', row.Label), element('span', 'figure', row.Time),
      element('small', '', ...(changes.length ? changes : [row.Status + ' ']), row.Functions?.length ? 'in ' + row.Functions.slice(0, 9).join(', ') : ''));
    return Object.assign(item, {id: 'row-' + number, role: 'option', onclick: () => go(number)});
  }));
  if (!listed.length) list.append(element('p', 'bar soft', 'No pass matches.'));
  markOpen();
}

function markOpen() {
  for (const item of list.children) item.ariaSelected = item.id === 'row-' + open;
  list.setAttribute('aria-activedescendant', 'row-' + open);
  const item = byId('row-' + open);
  if (!item) return;
  // Only the list scrolls, so that an error above it stays in sight.
  const box = item.getBoundingClientRect(), frame = list.getBoundingClientRect();
  list.scrollTop += Math.min(box.top - frame.top, 0) + Math.max(box.bottom - frame.bottom, 0);
}

function go(number) {
  open = number;
  history.replaceState(null, '', '#pass-' + number);
  markOpen();
  drawRow();
}

// pairsOf lines up two texts. A pair has the index of a line in each, or -1.
function pairsOf(left, right, changes, unified) {
  const pairs = [];
  let l = 0, r = 0;
  for (const change of [...changes, {Old: left.length, OldEnd: left.length, NewEnd: right.length}]) {
    while (l < change.Old) pairs.push({l: l++, r: r++});
    while (l < change.OldEnd || r < change.NewEnd) {
      const takesLeft = l < change.OldEnd, takesRight = r < change.NewEnd && !(unified && takesLeft);
      pairs.push({l: takesLeft ? l++ : -1, r: takesRight ? r++ : -1, changed: true});
    }
  }
  return pairs;
}

// folded puts each long run of pairs that are of no interest into a list of its own.
function folded(pairs, isOfInterest) {
  const shown = new Uint8Array(pairs.length);
  pairs.forEach((pair, i) => isOfInterest(pair) && shown.fill(1, Math.max(i - CONTEXT, 0), i + CONTEXT + 1));
  if (!shown.includes(1)) return pairs;
  const items = [];
  for (let i = 0; i < pairs.length;) {
    const next = shown.indexOf(1, i), end = next < 0 ? pairs.length : next;
    if (end - i > CONTEXT) {
      items.push(pairs.slice(i, end));
      i = end;
    } else {
      items.push(pairs[i++]);
    }
  }
  return items;
}

// cell returns a line, with the part in bold that its counterpart lacks.
function cell(text, kind, counterpart) {
  if (text === undefined) return element('span', '');
  const made = element('span', kind + (sought() && isSought(text) ? ' found' : ''));
  if (text.length > LONG_LINE) {
    made.append(text.slice(0, LONG_LINE), button('', `${text.length - LONG_LINE} more characters`, () => made.replaceChildren(text)));
  } else if (kind && counterpart !== undefined) {
    const most = Math.min(text.length, counterpart.length);
    let start = 0, end = 0;
    while (start < most && text[start] === counterpart[start]) start++;
    while (start + end < most && text.at(-1 - end) === counterpart.at(-1 - end)) end++;
    made.append(text.slice(0, start), element('b', '', text.slice(start, text.length - end)), text.slice(text.length - end));
  } else {
    made.append(text);
  }
  return made;
}

// drawBefore draws items before a place: some at once, and the rest when the reader comes near.
function drawBefore(place, items, drawPair, from = 0) {
  const parts = items.slice(from, from + BATCH).map(item => {
    if (!Array.isArray(item)) return drawPair(item);
    return button('fold', `${item.length} unchanged lines`, event => drawBefore(event.target, item, drawPair));
  });
  if (from + BATCH < items.length) {
    const more = button('fold more', 'More lines', () => drawBefore(more, items, drawPair, from + BATCH));
    parts.push(more);
    scrolling.observe(more);
  }
  place.replaceWith(...parts);
}

function drawFacts(row) {
  const counts = Object.assign(element('details', '', element('summary', '', 'All operations'),
    ...largestFirst(row.Ops).map(([op, n]) => element('span', '', `${op} ${n} `))), {id: 'counts', hidden: !row.Ops, open: byId('counts')?.open});
  const status = row.Status === 'failed' ? 'failed; this is the IR that it was given' : row.Status;
  byId('name').textContent = (open ? open + '. ' : '') + (row.Text || row.Label);
  byId('facts').replaceChildren(
    element('div', 'soft', [status, row.Time, row.Functions?.length && 'in ' + row.Functions.join(', ')].filter(Boolean).join(' · ')),
    ...deltas(row), counts);
}

async function drawRow() {
  const row = rows[open], mine = ++drawing;
  pane.ariaBusy = true;
  drawFacts(row);
  const [left, right, changes] = await Promise.all([unpack(row.Left), unpack(row.Right), row.Changes < 0 ? [] : unpack(row.Changes)]);
  if (mine !== drawing) return;
  offerFunctions((right.Functions ?? []).map(f => f.Name));
  const [before, after] = [left.Lines ?? [], right.Lines ?? []];
  const unified = layout.value === 'unified' || row.Changes < 0;
  let pairs = pairsOf(before, after, changes, unified);
  if (chosenFunction.value) {
    const [inLeft, inRight] = [left, right].map(side => {
      const ranges = (side.Functions ?? []).filter(f => f.Name === chosenFunction.value);
      return line => ranges.some(f => f.Start <= line && line < f.End);
    });
    pairs = pairs.map(({l, r, changed}) => ({l: inLeft(l) ? l : -1, r: inRight(r) ? r : -1, changed})).filter(({l, r}) => l >= 0 || r >= 0);
  }
  const number = line => element('i', '', line < 0 ? '' : line + 1);
  const drawPair = ({l, r, changed}) => {
    const old = () => cell(before[l], changed ? 'del' : '', after[r]), updated = () => cell(after[r], changed ? 'add' : '', before[l]);
    return element('div', 'line', ...(unified ? [number(l), number(r), r < 0 ? old() : updated()] : [number(l), old(), number(r), updated()]));
  };
  const place = element('p', 'bar soft', 'There is no such IR at this point.');
  pane.className = unified ? 'unified' : '';
  pane.replaceChildren(unified ? '' : element('div', 'line sides', number(-1), element('span', '', sides[0]), number(-1), element('span', '', sides[1])), place);
  pane.scrollTop = 0;
  scrolling?.disconnect();
  scrolling = new IntersectionObserver(seen => seen.forEach(more => more.isIntersecting && more.target.click()), {root: pane, rootMargin: '600px'});
  const isOfInterest = pair => pair.changed || sought() && isSought(after[pair.r] ?? '');
  if (pairs.length) drawBefore(place, unfold.checked ? pairs : folded(pairs, isOfInterest), drawPair);
  pane.ariaBusy = false;
}

const offered = new Set();
function offerFunctions(names) {
  for (const name of names.filter(name => !offered.has(name) && offered.add(name))) chosenFunction.add(new Option(name, name));
}

function followLink() {
  const linked = Number(/^#pass-(\d+)$/.exec(location.hash)?.[1]);
  if (rows[linked]) open = linked;
  drawList();
  drawRow();
}

function filter() {
  drawList();
  if (listed.length && !listed.includes(open)) go(listed[0]);
  else drawRow();
}

// The arrow keys step through the list, unless the focus is on something that uses them.
addEventListener('keydown', event => {
  const step = {ArrowDown: 1, ArrowUp: -1, ArrowRight: 1, ArrowLeft: -1}[event.key], vertical = /Up|Down/.test(event.key);
  const taken = event.target.matches('select') || event.target === (vertical ? pane : search);
  if (!step || taken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const next = listed[listed.indexOf(open) + step];
  if (next !== undefined) go(next);
});
addEventListener('hashchange', followLink);
search.oninput = chosenFunction.onchange = notable.onchange = filter;
order.onchange = drawList;
layout.onchange = unfold.onchange = drawRow;

if (matchMedia('(max-width: 800px)').matches) layout.value = 'unified';
offerFunctions(rows.flatMap(row => row.Functions ?? []));
followLink();
