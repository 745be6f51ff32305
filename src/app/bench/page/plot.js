// Elements and SVG plots. A string only ever becomes a text node, so no name can act as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity));
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const colour = (index) => `var(--series-${index})`;

/** Three significant digits, or the whole part if that is longer. */
function figure(value) {
  if (!Number.isFinite(value)) {
    return "–";
  }
  const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString("en", digits);
}

function legend(series) {
  return html("div", { class: "legend" }, series.map(({ name, paint }) =>
    html("span", {}, html("i", { style: `background: ${paint}` }), name)));
}

/** An axis has ticks, and `share` gives a value's place on it from 0 to 1. */
function linearAxis(most) {
  const decade = 10 ** Math.floor(Math.log10((most || 1) / 4));
  const step = decade * [1, 2, 5, 10].find((each) => each * decade * 5 >= most);
  const count = Math.max(Math.ceil(most / step), 1);
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => i * step),
    share: (value) => value / (count * step),
  };
}

function logAxis(values) {
  const powers = values.map((value) => Math.log10(Math.max(value, 0.1)));
  const low = Math.floor(Math.min(...powers));
  const count = Math.max(Math.ceil(Math.max(...powers)) - low, 1);
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => 10 ** (low + i)),
    share: (value) => Math.max(Math.log10(value) - low, 0) / count,
  };
}

/** Draws the grid. `x` takes a share of the width, and `y` a value. */
function canvas(width, height, axis, title) {
  const [left, right, top, bottom] = [52, width - 14, 12, height - 24];
  const x = (share) => left + share * (right - left);
  const y = (value) => bottom - axis.share(value) * (bottom - top);
  const node = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    axis.ticks.map((tick) => [
      svg("line", { class: "rule", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, figure(tick)),
    ]));
  const label = (share, text) =>
    node.append(svg("text", { x: x(share), y: height - 6, "text-anchor": "middle" }, text));
  return { node, x, y, label, top, bottom };
}

/** Each series has a point or nothing for each label: {value, low, high}. */
function dotPlot({ title, labels, series, joined, unit, width = 340 }) {
  const points = series.flatMap((each) => each.points).filter(Boolean);
  const plot = canvas(width, 230, logAxis(points.flatMap((p) => [p.low, p.high])), title);
  labels.forEach((text, i) => plot.label((i + 0.5) / labels.length, text));
  series.forEach(({ name, paint, points }, order) => {
    const x = (i) => plot.x((i + 0.5) / labels.length) + (order - (series.length - 1) / 2) * Math.min(7, 0.6 * width / labels.length / series.length);
    if (joined) {
      const line = points.flatMap((p, i) => (p ? [x(i), plot.y(p.value)] : []));
      plot.node.append(svg("polyline", { points: line, fill: "none", stroke: paint, opacity: 0.5, "stroke-width": 1.5 }));
    }
    points.forEach((p, i) => p && plot.node.append(svg("g", { stroke: paint, fill: paint },
      svg("title", {}, `${name}: ${figure(p.value)} ${unit} (${figure(p.low)} to ${figure(p.high)})`),
      svg("line", { x1: x(i), x2: x(i), y1: plot.y(p.low), y2: plot.y(p.high), "stroke-width": 1.5 }),
      svg("circle", { cx: x(i), cy: plot.y(p.value), r: 3 }))));
  });
  return html("figure", {}, html("figcaption", {}, title), plot.node);
}

/** Each series has a value for each frame from 1 on. `marked` frames get a shaded background. */
function framePlot({ title, series, stacked, marked }) {
  const count = series[0].values.length;
  let floor = series[0].values.map(() => 0);
  const tops = series.map(({ values }) => (stacked ? (floor = floor.map((sum, i) => sum + values[i])) : values));
  const most = tops.flat().reduce((a, b) => Math.max(a, b), 0);
  const plot = canvas(1090, 190, linearAxis(most), title);
  const x = (i) => plot.x(i / count).toFixed(2);
  const steps = (values) => values.map((value, i) => `V${plot.y(value).toFixed(1)}H${x(i + 1)}`).join("");
  linearAxis(count).ticks.filter((tick) => tick <= count && Number.isInteger(tick))
    .forEach((tick) => plot.label(tick / count, figure(tick)));

  const shade = { name: "not fully loaded", paint: "color-mix(in srgb, var(--bad) 14%, transparent)" };
  const outline = (marked ?? []).map((on, i) => `V${on ? plot.top : plot.bottom}H${x(i + 1)}`).join("");
  plot.node.append(svg("path", { d: `M${x(0)},${plot.bottom}${outline}V${plot.bottom}Z`, fill: shade.paint }));
  for (let i = series.length - 1; i >= 0; i--) {
    const { paint } = series[i];
    plot.node.append(svg("path", stacked
      ? { d: `M${x(0)},${plot.bottom}${steps(tops[i])}V${plot.bottom}Z`, fill: paint }
      : { d: `M${x(0)},${plot.y(tops[i][0])}${steps(tops[i])}`, fill: "none", stroke: paint, "stroke-width": 1.3 }));
  }
  const keys = [...(series.length > 1 ? series : []), ...(marked ? [shade] : [])];
  return html("figure", {}, html("figcaption", {}, title, legend(keys)), plot.node);
}
