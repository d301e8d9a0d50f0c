// Names and output come from anywhere, so they enter the page only as text.
"use strict";

const token = new URLSearchParams(location.search).get("token") ?? "";
const whole = new Intl.NumberFormat("en").format;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;
const percent = new Intl.NumberFormat("en", { style: "percent" }).format;
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" }).format;
const moment = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" }).format;
const byId = (id) => document.getElementById(id);
let since = "30d";
let chosenRun = "";
let listedRuns = "";

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function ask(path, parameters = {}) {
  const response = await fetch(`api/${path}?${new URLSearchParams({ ...parameters, token })}`);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function press(parent, value) {
  for (const button of parent.children) button.ariaPressed = button.value === value;
}

function showTrend(bars) {
  const nets = bars.map((bar) => bar.net_saved_tokens);
  const top = Math.max(0, ...nets);
  const bottom = Math.min(0, ...nets);
  const scale = 100 / (top - bottom || 1);
  byId("trend").replaceChildren(...bars.map(({ day, calls, net_saved_tokens: net }) => {
    const bar = element("i", net < 0 ? "loss" : "");
    bar.style.height = net ? `max(2px, ${Math.abs(net) * scale}%)` : 0;
    bar.style.bottom = `${(Math.min(net, 0) - bottom) * scale}%`;
    const title = `${day}: ${whole(net)} tokens saved in ${whole(calls)} calls`;
    return Object.assign(element("div", "", bar), { title });
  }));
  const days = (Date.parse(bars[1].day) - Date.parse(bars[0].day)) / 86_400_000;
  const legend = `a bar ${days > 1 ? `for ${days} days` : "a day"}, up to ${compact(top)}`;
  byId("axis").replaceChildren(...[bars[0].day, legend, "today"].map((text) => element("span", "", text)));
}

function showSplit(id, rows) {
  const most = Math.max(1, ...rows.map((row) => Math.abs(row.net_saved_tokens)));
  byId(id).replaceChildren(...rows.map(({ name, title, calls, rate, net_saved_tokens: net }) => {
    const bar = element("i", "");
    bar.style.width = `${(100 * Math.abs(net)) / most}%`;
    const cells = [element("span", "name", name), element("b", "", compact(net)), element("span", "dim", percent(rate))];
    const row = element("li", net < 0 ? "loss" : "", ...cells, bar);
    return Object.assign(row, { title: `${title || name}: ${whole(calls)} calls` });
  }));
}

async function showSummary() {
  const asked = since;
  const summary = await ask("summary", { since });
  if (asked !== since) return;
  const { total } = summary;
  const isEmpty = !total.calls && !total.net_saved_tokens;
  byId("empty").hidden = !isEmpty;
  byId("report").hidden = byId("unknown").hidden = isEmpty;
  byId("net").textContent = whole(total.net_saved_tokens);
  byId("net").className = total.net_saved_tokens < 0 ? "loss" : "";
  byId("worth").textContent = `${percent(total.rate)} of raw, in ${whole(total.calls)} calls; about ${dollars(total.dollars)}`;
  byId("unknown").textContent = summary.unknown;
  for (const cell of document.querySelectorAll("[data-sum]")) cell.textContent = whole(total[cell.dataset.sum]);
  showTrend(summary.trend);
  for (const id of ["command", "project", "agent"]) showSplit(id, summary[id]);
}

async function showRun(id) {
  press(byId("runs"), (chosenRun = id));
  const run = await ask(`runs/${id}`).catch((error) => ({ raw: error.message, raw_tokens: 0, shown_tokens: 0 }));
  if (id !== chosenRun) return;
  byId("raw-title").textContent = `Raw: ${whole(run.raw_tokens)} tokens`;
  byId("shown-title").textContent = `Shown: ${whole(run.shown_tokens)} tokens${run.pattern ? `, by ${run.pattern}` : ""}`;
  byId("raw").textContent = run.raw;
  byId("shown").textContent = run.shown;
  byId("run").hidden = false;
}

function runButton(run) {
  const button = element("button", "",
    element("span", "dim", run.id),
    element("span", "name command", run.command),
    element("span", "name dim", run.folder.split(/[\\/]/).at(-1)),
    element("span", run.status ? "dim failed" : "dim", `exit ${run.status}`),
    element("span", "dim", `${compact(run.raw_tokens)} tok`),
    element("span", "dim", moment(run.time * 1000)));
  return Object.assign(button, { value: run.id, title: `${run.command}\nin ${run.folder}`, onclick: () => showRun(run.id) });
}

async function showRuns() {
  const search = byId("search").value;
  let none = search ? "No kept run matches." : "No run is kept. Copies expire after some days.";
  const runs = await ask("runs", { search }).catch((error) => ((none = error.message), []));
  if (search !== byId("search").value) return;
  byId("kept").hidden = !runs.length && !search && !byId("empty").hidden;
  byId("no-runs").textContent = runs.length ? "" : none;
  if (listedRuns === (listedRuns = JSON.stringify(runs))) return; // or the focus would be lost
  byId("runs").replaceChildren(...runs.map(runButton));
  press(byId("runs"), chosenRun);
  if (runs.length && (search || !chosenRun)) await showRun(runs[0].id);
}

async function refresh() {
  try {
    await showSummary();
    await showRuns();
    byId("fault").hidden = true;
  } catch (error) {
    byId("fault").textContent = `Is \`lean-ctx dashboard\` still running? ${error.message}`;
    byId("fault").hidden = false;
  }
}

byId("periods").addEventListener("click", ({ target }) => {
  if (!target.value) return;
  press(byId("periods"), (since = target.value));
  refresh();
});
byId("search").addEventListener("input", showRuns);
setInterval(() => document.hidden || refresh(), 5000);
refresh();
