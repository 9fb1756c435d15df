// Paint the points of a crowded scatter plot. plotly still holds them, and does the axes, hovering
// and selecting; but its SVG is slow to redraw, and its WebGL is slow to start.
// Such a trace has `marker.maxdisplayed` (components/figures/base/scatter.py).

const LAYERS = 32; // the groups take turns, or the last would bury the others
const stamps = new Map();
const scratch = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
const pen = scratch.getContext("2d", { willReadFrequently: true });
/** A marker property's value for point n, whether it holds one value or one for each point. */
const at = (property, n) => (typeof property === "object" ? property[n] : property);

export const isPainted = (trace) => trace.meta === "rows" && trace.marker.maxdisplayed > 0;

const CROSS = [0.4, 0.4, 1.2, 0.4, 1.2, -0.4, 0.4, -0.4, 0.4, -1.2, -0.4, -1.2];
// The outlines of plotly's symbols: x, y, x, y… around the middle, in radii.
const CORNERS = {
  diamond: [0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0],
  square: [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  "triangle-up": [0, -1.2, 1.15, 0.8, -1.15, 0.8],
  cross: [...CROSS, ...CROSS.map((value) => -value)],
};
CORNERS.x = CORNERS.cross.map(
  (value, n, all) => (n % 2 ? value + all[n - 1] : value - all[n + 1]) / Math.SQRT2,
);

/** Add a symbol to the pen's path. */
export function outline(pen, symbol, x, y, radius) {
  const corners = CORNERS[symbol];
  if (!corners) {
    pen.moveTo(x + radius, y);
    return pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  for (let n = 0; n < corners.length; n += 2) {
    pen[n ? "lineTo" : "moveTo"](x + radius * corners[n], y + radius * corners[n + 1]);
  }
  pen.closePath();
}

/** Setting a size resets a canvas and its pen. `pen.reset()` would need Safari 17.2. */
function wipe() {
  scratch.width = 64;
}

/** The pixels that a symbol covers, as a flat list of triples: across, down, share covered. */
function stamp(symbol, size) {
  const key = `${symbol} ${size}`;
  if (!stamps.has(key)) {
    wipe();
    outline(pen, symbol.replace("-open", ""), 32.5, 32.5, size / 2);
    pen.lineWidth = size / 5;
    pen[symbol.endsWith("-open") ? "stroke" : "fill"]();
    const { data } = pen.getImageData(0, 0, 64, 64);
    const covered = [];
    for (let n = 0; n < 64 * 64; n++) {
      if (data[4 * n + 3]) covered.push((n % 64) - 32, (n >> 6) - 32, data[4 * n + 3] / 255);
    }
    stamps.set(key, covered);
  }
  return stamps.get(key);
}

/** Return a function from a point's index to its red, green and blue. */
function coloursOf({ color, colorscale, cmin, cmax }) {
  wipe();
  const ramp = pen.createLinearGradient(0, 0, 64, 0);
  const isOne = typeof color === "string";
  for (const stop of isOne ? [[0, color]] : colorscale) ramp.addColorStop(...stop);
  pen.fillStyle = ramp;
  pen.fillRect(0, 0, 64, 1);
  const { data } = pen.getImageData(0, 0, 64, 1);
  const steps = Array.from({ length: 64 }, (_, n) => data.slice(4 * n, 4 * n + 3));
  const share = (n) => Math.min(1, Math.max(0, (color[n] - cmin) / (cmax - cmin || 1)));
  return (n) => steps[isOne ? 0 : Math.round(63 * share(n))];
}

/** Lay a stamp over the image at pixel x, y, cut off at the edges of the plot. */
function blend({ data, width }, [left, top, right, bottom], covered, x, y, colour, opacity) {
  for (let n = 0; n < covered.length; n += 3) {
    const across = x + covered[n];
    const down = y + covered[n + 1];
    if (across < left || across >= right || down < top || down >= bottom) continue;
    const pixel = 4 * (down * width + across);
    const over = covered[n + 2] * opacity;
    const alpha = over + (data[pixel + 3] / 255) * (1 - over);
    for (let c = 0; c < 3; c++) data[pixel + c] += ((colour[c] - data[pixel + c]) * over) / alpha;
    data[pixel + 3] = 255 * alpha;
  }
}

/**
 * Return a function that paints one layer of a trace: every LAYERS-th point for which `isIncluded`
 * holds. `look` overrules the trace's marker.
 */
function painterOf(image, layout, trace, isIncluded, look) {
  const [across, up] = [trace.xaxis, trace.yaxis].map((id) => layout[id.replace(/^./, "$&axis")]);
  const [left, right, top, bottom] = [across, up]
    .flatMap(({ _offset, _length }) => [_offset, _offset + _length])
    .map((edge) => edge * devicePixelRatio);
  const [[x0, x1], [y0, y1]] = [across.range, up.range];
  const marker = { ...trace.marker, ...look };
  const [frame, colourOf] = [[left, top, right, bottom], coloursOf(marker)];
  const { symbol, size, opacity } = marker;
  let [name, width, covered] = [null, null, null];
  return (layer) => {
    for (let n = layer; n < trace.x.length; n += LAYERS) {
      if (trace.x[n] === null || !isIncluded(n)) continue;
      if (name !== at(symbol, n) || width !== at(size, n)) {
        [name, width] = [at(symbol, n), at(size, n)];
        covered = stamp(name, Math.min(width * devicePixelRatio, 48));
      }
      const x = Math.floor(left + ((trace.x[n] - x0) / (x1 - x0)) * (right - left));
      const y = Math.floor(bottom - ((trace.y[n] - y0) / (y1 - y0)) * (bottom - top));
      blend(image, frame, covered, x, y, colourOf(n), at(opacity, n));
    }
  };
}

/** Repaint a plot's points. `selection` holds each trace's selected indices, if it has any. */
export function paint(plot, selection = plot.data?.map((trace) => trace.selectedpoints)) {
  for (const group of plot.querySelectorAll(".scatterlayer .trace")) {
    group.style.display = isPainted(group.__data__[0].trace) ? "none" : ""; // plotly draws one point
  }
  const traces = plot._fullData?.filter(isPainted) ?? [];
  let canvas = plot.querySelector(".painted");
  if (!traces.length) return canvas?.remove();
  if (!canvas) {
    canvas = Object.assign(document.createElement("canvas"), { className: "painted" });
    plot.querySelector(".main-svg").after(canvas); // above the grid, and beneath the annotations
  }
  const layout = plot._fullLayout;
  const [width, height] = [layout.width, layout.height].map((size) => size * devicePixelRatio);
  const image = new ImageData(Math.ceil(width), Math.ceil(height));
  // The selected points come last, so that no other covers them.
  for (const isSelected of [false, true]) {
    const painters = traces.map((trace) => {
      const chosen = new Set(selection[trace.index]);
      const look = selection[trace.index] && trace[isSelected ? "selected" : "unselected"].marker;
      return painterOf(image, layout, trace, (n) => chosen.has(n) === isSelected, look);
    });
    // Backwards, since a small group has only the first layers.
    for (let layer = LAYERS; layer--;) for (const painter of painters) painter(layer);
  }
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.style.width = `${image.width / devicePixelRatio}px`;
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
}
