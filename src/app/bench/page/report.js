// Lays out the report that the page holds as JSON.

const distinct = (values) => [...new Set(values)];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const point = (times, which) =>
  ({ value: times[which], low: times.spread[which][0] ?? times[which], high: times.spread[which][1] ?? times[which] });

function tiles(pairs) {
  return html("div", { class: "tiles" }, pairs.filter(Boolean).map(([value, caption]) =>
    html("div", { class: "card" }, html("b", {}, value), html("span", {}, caption))));
}

function section(title, text, ...content) {
  return html("section", {}, html("h2", {}, title), html("p", {}, text), content);
}

/** A row is {cells, kind}. Numbers are rounded. */
function table(heads, rows) {
  const cell = (value) => html("td", {}, typeof value === "number" ? figure(value) : value);
  return html("div", { class: "card" }, html("table", {},
    html("tr", {}, heads.map((head) => html("th", {}, head))),
    rows.map(({ cells, kind = "first" }) => html("tr", { class: kind }, cells.map(cell)))));
}

function facts(object) {
  return html("div", { class: "card" }, html("dl", {}, Object.entries(object).map(([key, value]) =>
    [html("dt", {}, key.replaceAll("_", " ")), html("dd", {}, String(value))])));
}

const METHODS = ["direct", "orphan", "ring", "mapped", "thread", "full"];
const AXES = {
  size: "Texture size, texels",
  speed_texels: "Speed, texels a frame",
  multiple_texels: "Update multiple, texels",
  levels: "Levels",
  format: "Format",
  motion: "Motion (x: columns, z: rows)",
  storage: "Storage",
  tile_texels: "Tile side, texels (0: strips)",
};
const CLOCKS = [
  ["Added to a frame", "added_us", "mean"],
  ["Added, p99", "added_us", "p99"],
  ["Upload calls", "upload_us", "mean"],
  ["Whole frame", "frame_us", "mean"],
  ["Upload on the GPU", "gpu_upload_us", "mean"],
];

const caseName = (r) => `${r.size} ${r.format} ${r.storage}, ${r.levels} level${r.levels === 1 ? "" : "s"}, ` +
  `${r.tile_texels ? "tiles of" : "multiple"} ${r.multiple_texels}, ${r.motion}, speed ${r.speed_texels}`;
const fastest = (results) => results.reduce((a, b) => (b.added_us.mean < a.added_us.mean ? b : a));
const methodSeries = (results) => METHODS.map((name, i) => ({ name, paint: colour(i) }))
  .filter(({ name }) => results.some((r) => r.method === name));

/** The results that differ from the first on one axis alone. Two motions have no speed to choose, and tiles no multiple. */
function along(results, axis) {
  const [base] = results;
  const fixedSpeed = (r) => ["jitter", "teleport"].includes(r.motion);
  return results.filter((r) => Object.keys(AXES).every((key) => key === axis ||
    r[key] === base[key] || (key === "speed_texels" && (fixedSpeed(r) || fixedSpeed(base))) ||
    (key === "multiple_texels" && axis === "tile_texels" && r.tile_texels > 0)));
}

function axisPlots(results, key, which) {
  const varied = Object.keys(AXES).filter((axis) => along(results, axis).some((r) => r[axis] !== results[0][axis]));
  return (varied.length ? varied : ["size"]).map((axis) => {
    const slice = along(results, axis);
    const joined = typeof slice[0][axis] === "number";
    const values = distinct(slice.map((r) => r[axis])).sort((a, b) => (joined ? a - b : 0));
    const series = methodSeries(slice).map((method) => ({
      ...method,
      points: values.map((value) => {
        const found = slice.find((r) => r.method === method.name && r[axis] === value);
        return found && point(found[key], which);
      }),
    }));
    return dotPlot({ title: AXES[axis], labels: values.map(String), series, joined, unit: "µs" });
  });
}

function sweepPlots(results) {
  const plots = html("div", { class: "plots" });
  const buttons = CLOCKS.map(([label, key, which]) => {
    const button = html("button", {}, label);
    button.onclick = () => {
      buttons.forEach((each) => each.setAttribute("aria-pressed", each === button));
      plots.replaceChildren(...axisPlots(results, key, which));
    };
    return button;
  });
  buttons[0].click();
  return [html("div", { class: "bar" }, html("div", {}, buttons), legend(methodSeries(results))), plots];
}

const ratio = (value) => (value === null ? "–" : `${figure(value)}×`);
const percent = (share) => `${figure(100 * share)}%`;

function streamRows(group) {
  return group.map((r, i) => ({
    kind: [i === 0 && "first", r === fastest(group) && "best", r.wrong_texels && "bad"].filter(Boolean).join(" "),
    cells: [i === 0 ? caseName(r) : "", r.method, r.added_us.mean, r.added_us.spread.mean.map(figure).join(" – "),
      r.added_us.p99, r.upload_us.mean, r.gpu_upload_us.mean, ratio(r.vs_full), ratio(r.vs_full_on_change),
      r.gb_s, percent(r.share_of_copy), percent(r.share_of_upload), r.wrong_texels],
  }));
}

function streamPage({ results, ranking, limits }) {
  const groups = distinct(results.map(caseName)).map((name) => results.filter((r) => caseName(r) === name));
  const [best] = ranking;
  return [
    tiles([
      best && [`${figure(best.added_mean_us)} µs`, `added to a frame by ${best.method}`],
      [`${figure(limits.upload_gb_s)} GB/s`, `in a large upload by ${limits.upload_method}`],
      [`${figure(limits.copy_gb_s)} GB/s`, "in a plain copy"],
      [figure(sum(results.map((r) => r.wrong_texels))), `wrong texels in ${results.length} configurations`],
    ]),
    section("The methods in order", "Geometric means over the cases that upload anything. Times are microseconds a frame.",
      table(["method", "added", "added at p99", "calls vs full", "vs full, changed levels only"], ranking.map((r) =>
        ({ cells: [r.method, r.added_mean_us, r.added_p99_us, ratio(r.vs_full), ratio(r.vs_full_on_change)] })))),
    section("One axis at a time",
      `Microseconds a frame on a log scale; lower is better. A dot is the median of the repeats, and its bar is their spread. The other axes stay at ${caseName(results[0])}.`,
      sweepPlots(results)),
    section("Every result", "Times are microseconds a frame. The method that adds least in each case is bold.",
      table(["case", "method", "added", "spread", "p99", "upload", "GPU", "vs full", "changed", "GB/s", "of copy", "of best", "wrong"],
        groups.flatMap(streamRows))),
  ];
}

function flightPage(report) {
  const frames = report.frames.slice(1);
  const series = (name, key, index, scale = 1) =>
    ({ name, paint: colour(index), values: frames.map((frame) => frame[key] * scale) });
  const stages = ["stream", "bake", "plan", "draw", "finish"];
  const keys = ["frame_ms", "cpu_ms", "gpu_ms", ...stages.map((stage) => `${stage}_ms`), "uploaded_bytes", "geometry_bytes", "triangles", "draw_calls"];
  const statistics = ["mean", "p50", "p95", "p99", "max"];
  return [
    tiles([
      [`${figure(report.frame_ms.p50)} ms`, "median frame"],
      [`${figure(report.first_frame_ms)} ms`, "to the first full frame"],
      [`${figure(report.sharp.max_wait_ms)} ms`, "longest wait to be sharp"],
      [`${figure(report.peak_rss_mib)} MiB`, "peak memory"],
      report.still && [`${figure(report.still.flying_over_still)}×`, "CPU time, flying over still"],
    ]),
    section("Frame by frame", "The first frame, which waits until it is loaded, is left out.",
      html("div", { class: "plots wide" },
        framePlot({
          title: "Time, ms",
          series: [series("frame", "frame_ms", 0), series("CPU of all threads", "cpu_ms", 1), series("GPU", "gpu_ms", 2)],
          marked: frames.map((frame) => !frame.sharp),
        }),
        framePlot({ title: "Stages, ms", stacked: true, series: stages.map((stage, i) => series(stage, `${stage}_ms`, i)) }),
        framePlot({ title: "Uploaded, KiB", stacked: true, series: [series("", "uploaded_bytes", 0, 1 / 1024)] }),
        framePlot({ title: "Triangles, thousands", series: [series("", "triangles", 2, 1 / 1000)] }))),
    section("Statistics", `Over ${report.timed_frames} frames.`, table(["", ...statistics], keys.map((key) =>
      ({ cells: [key.replace("_ms", ", ms").replace("_", " "), ...statistics.map((which) => report[key][which])] })))),
  ];
}

function kernelPage({ results }) {
  const speed = ({ value, low, high }, plain) => ({ value: plain / value, low: plain / high, high: plain / low });
  const series = ["plain", "fast"].map((name, i) => ({
    name,
    paint: colour(1 - i),
    points: results.map((r) => speed(point(r[`${name}_ns`], "p50"), r.plain_ns.p50)),
  }));
  return [
    tiles(results.map((r) => [`${figure(r.speed_up)}×`, r.kernel])),
    section("Each kernel beside its twin", "A dot is the median of the repeats, and its bar is their spread.",
      html("div", { class: "bar" }, legend(series)),
      html("div", { class: "plots wide" }, dotPlot({
        title: "Speed against the plain twin, log scale", labels: results.map((r) => r.kernel), series, unit: "×", width: 1090,
      }))),
    section("Every result", "Times are nanoseconds for each item.",
      table(["kernel", "item", "plain", "ns", "fast", "ns", "speed-up", "agree"], results.map((r) => ({
        kind: r.agree ? "first" : "first bad",
        cells: [r.kernel, r.item, r.plain, r.plain_ns.p50, r.fast, r.fast_ns.p50, `${figure(r.speed_up)}×`, r.agree ? "yes" : "NO"],
      })))),
  ];
}

const report = JSON.parse(document.getElementById("report").textContent);
const [title, page] = {
  stream: ["Texture streaming", streamPage],
  fly: ["Flight", flightPage],
  kernels: ["CPU kernels", kernelPage],
}[report.benchmark];

document.title = `Scarp: ${title}`;
fill(document.body, {}, [
  html("p", { class: "command" }, `scarp bench ${report.benchmark}`),
  html("h1", {}, title),
  html("p", { class: report.verdict.startsWith("FAILED") ? "verdict bad" : "verdict" }, report.verdict.replaceAll(" us ", " µs ")),
  report.unsupported.map(({ name, reason }) => html("p", { class: "bad" }, `Not measured: ${name} (${reason}).`)),
  page(report),
  section("Where and how", "Figures hold for this machine and these settings only.",
    html("div", { class: "plots" }, facts(report.machine), facts(report.settings))),
]);
