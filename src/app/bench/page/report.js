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

const folded = (title, ...content) => html("details", {}, html("summary", {}, title), content);

/** A row is {cells, kind}. Numbers are rounded. */
function table(heads, rows) {
  const align = (column) => (rows.some(({ cells }) => cells[column]?.length > 24) ? { class: "text" } : {});
  const cell = (value, column) => html("td", align(column), typeof value === "number" ? figure(value) : value);
  return html("div", { class: "card" }, html("table", {},
    html("tr", {}, heads.map((head, column) => html("th", align(column), head))),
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

function streamRows(group) {
  return group.map((r, i) => ({
    kind: [i === 0 && "first", r === fastest(group) && "best", r.wrong_texels && "bad"].filter(Boolean).join(" "),
    cells: [i === 0 ? caseName(r) : "", r.method, r.added_us.mean, r.added_us.spread.mean.map(figure).join(" – "),
      r.added_us.p99, r.upload_us.mean, r.gpu_upload_us.mean, ratio(r.vs_full), ratio(r.vs_full_on_change),
      r.gb_s, r.wrong_texels],
  }));
}

function streamSections({ results, ranking }) {
  const groups = distinct(results.map(caseName)).map((name) => results.filter((r) => caseName(r) === name));
  return [
    section("Upload methods in order",
      "Microseconds that uploads add to a frame: geometric means over the cases that upload anything, and each method's worst case.",
      table(["method", "mean", "p99", "worst", "calls vs full", "how", "worst case"], ranking.map((r) =>
        ({ cells: [r.method, r.added_mean_us, r.added_p99_us, r.worst_added_us, ratio(r.vs_full), r.how, r.worst_case] })))),
    section("Uploads, one axis at a time",
      `Microseconds a frame on a log scale; lower is better. A dot is the median of the repeats, and its bar is their spread. The other axes stay at ${caseName(results[0])}.`,
      sweepPlots(results)),
    folded(`All ${results.length} upload results`,
      html("p", {}, "Times are microseconds a frame. The method that adds least in each case is bold. “Changed” compares with a full upload of only the levels that moved. Data that fits a cache can pass the rate of a large copy."),
      table(["case", "method", "added", "spread", "p99", "upload", "GPU", "vs full", "changed", "GB/s", "wrong"],
        groups.flatMap(streamRows))),
  ];
}

function streamPage(report) {
  const { results, ranking: [best], limits } = report;
  return [
    tiles([
      best && [`${figure(best.added_mean_us)} µs`, `added to a frame by ${best.method}, geometric mean`],
      [`${figure(limits.upload_gb_s)} GB/s`, `in a large upload by ${limits.upload_method}`],
      [`${figure(limits.copy_gb_s)} GB/s`, "in a large plain copy"],
      [figure(sum(results.map((r) => r.wrong_texels))), `wrong texels in ${results.length} configurations`],
    ]),
    streamSections(report),
  ];
}

const STAGES = { stream_ms: "streaming", bake_ms: "preparing the shading", plan_ms: "choosing the mesh", draw_ms: "drawing", finish_ms: "waiting for the GPU" };
const STATISTICS = ["mean", "p50", "p95", "p99", "max"];

/** A row is [name, statistics]. */
const statistics = (head, rows) => table([head, ...STATISTICS], rows.map(([name, times]) =>
  ({ cells: [name, ...STATISTICS.map((which) => times[which])] })));

const usedPasses = (flights) => Object.keys(flights[0].gpu_pass_ms).filter((pass) => flights.some((f) => f.gpu_pass_ms[pass].max > 0));

function flightPage(report) {
  const frames = report.frames.slice(1);
  const series = (name, key, index, scale = 1) =>
    ({ name, paint: colour(index), values: frames.map((frame) => frame[key] * scale) });
  return [
    tiles([
      [`${figure(report.frame_ms.p50)} ms`, "median frame"],
      [`${figure(report.first_frame_ms)} ms`, "to the first full frame"],
      [`${figure(report.sharp.max_wait_ms)} ms`, "longest wait to be fully loaded"],
      [`${figure(report.peak_rss_mib)} MiB`, "peak memory"],
      report.still && [`${figure(report.still.flying_over_still)}×`, "CPU time, flying over still"],
    ]),
    section("Frame by frame", `The first frame, which waits until it is loaded, is left out. ${report.sharp.reason}`,
      html("div", { class: "plots wide" },
        framePlot({
          title: "Time, ms",
          series: [series("frame", "frame_ms", 0), series("CPU of all threads", "cpu_ms", 1), series("GPU", "gpu_ms", 2)],
          marked: frames.map((frame) => !frame.sharp),
        }),
        framePlot({ title: "Main thread, ms", stacked: true, series: Object.entries(STAGES).map(([key, name], i) => series(name, key, i)) }),
        framePlot({ title: "Uploaded, KiB", stacked: true, series: [series("", "uploaded_bytes", 0, 1 / 1024)] }),
        framePlot({ title: "Triangles, thousands", series: [series("", "triangles", 2, 1 / 1000)] }))),
    section("Where the time goes", `Over ${report.timed_frames} frames.`, html("div", { class: "plots" },
      statistics("GPU, ms", [["all passes", report.gpu_ms], ...usedPasses([report]).map((pass) => [pass, report.gpu_pass_ms[pass]])]),
      statistics("CPU, ms", [["whole frame", report.frame_ms], ...Object.entries(STAGES).map(([key, name]) => [name, report[key]]), ["CPU time of all threads", report.cpu_ms]]))),
    section("Work in a frame", "Triangles are those of the terrain, plants and stones in view.",
      statistics("", ["uploaded_bytes", "geometry_bytes", "triangles", "draw_calls"].map((key) => [key.replace("_", " "), report[key]]))),
  ];
}

const flightName = ({ settings }) => `${settings.path}, ${settings.width_px}×${settings.height_px}`;

function flightSections(flights) {
  const passes = usedPasses(flights);
  const sizes = distinct(flights.map((f) => f.settings.height_px)).map((height) => flights.filter((f) => f.settings.height_px === height));
  const lines = [["median", "p50"], ["p99", "p99"], ["slowest", "max"]];
  const plot = (group) => dotPlot({
    title: `At ${group[0].settings.width_px}×${group[0].settings.height_px}`, labels: group.map((f) => f.settings.path), unit: "ms", width: 520,
    series: lines.map(([name, which], i) => ({
      name, paint: colour(i), points: group.map(({ frame_ms: { [which]: value } }) => ({ value, low: value, high: value })),
    })),
  });
  return [
    section("Flights", "Milliseconds a frame over the procedural world, on a log scale. A visit zooms, passes through the night, paints and resizes.",
      html("div", { class: "bar" }, legend(lines.map(([name], i) => ({ name, paint: colour(i) })))),
      html("div", { class: "plots" }, sizes.map(plot)),
      table(["flight", "frames", "median", "p99", "slowest", "hitches", "GPU", "CPU time", "first frame", "triangles", "draw calls", "other programs, % of CPU"], flights.map((f) => ({
        cells: [flightName(f), f.timed_frames, f.frame_ms.p50, f.frame_ms.p99, f.frame_ms.max, f.hitches, f.gpu_ms.p50, f.cpu_ms.mean, f.first_frame_ms, f.triangles.mean, f.draw_calls.mean, f.busy_share === null ? "–" : 100 * f.busy_share],
      })))),
    section("Passes", "Mean milliseconds a frame on the GPU, by timer queries.",
      table(["flight", ...passes], flights.map((f) => ({ cells: [flightName(f), ...passes.map((pass) => f.gpu_pass_ms[pass].mean)] })))),
    folded("Each flight in words", facts(Object.fromEntries(flights.map((f) => [flightName(f), `${f.verdict} ${f.sharp.reason}`])))),
  ];
}

function suitePage({ checks, flights, stream }) {
  return [
    section("Driver check", "Views of made-up hills, against depths and colours that the CPU works out. Up to 1% of the pixels may differ.",
      table(["view", "pixels", "wrong depths", "wrong colours", "GL error", "result"], checks.map((c) => ({
        kind: c.passed ? "first" : "first bad",
        cells: [c.view, c.pixels, c.wrong_depths, c.wrong_colours, c.gl_error ? `0x${c.gl_error.toString(16)}` : "none", c.passed ? "passed" : "FAILED"],
      })))),
    flights.length ? flightSections(flights) : [],
    stream ? streamSections(stream) : [],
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
  all: ["Driver report", suitePage],
  stream: ["Texture streaming", streamPage],
  fly: ["Flight", flightPage],
  kernels: ["CPU kernels", kernelPage],
}[report.benchmark];

document.title = `Scarp: ${title}`;
fill(document.body, {}, [
  html("p", { class: "command" }, `scarp bench ${report.benchmark}`),
  html("h1", {}, title),
  html("p", { class: report.verdict.startsWith("FAILED") ? "verdict bad" : "verdict" }, report.verdict.replaceAll(" us ", " µs ")),
  report.warning ? html("p", { class: "warning" }, report.warning) : [],
  report.unsupported.map(({ name, reason }) => html("p", { class: "bad" }, `Not measured: ${name} (${reason}).`)),
  page(report),
  section("Where and how", "Figures hold for this machine and these settings only.",
    html("div", { class: "plots" }, facts(report.machine), facts(report.settings))),
]);
