// A canvas with data coordinates. plotly takes tens of milliseconds to move its points, which is
// too slow for a drag or an animation.
import { outline } from "../framework/painted_points.mjs";

/** Round values between `low` and `high`, roughly `about` of them. */
function ticksBetween(low, high, about) {
  const rough = (high - low) / about;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(low / step);
  const count = Math.min(30, Math.floor(high / step) - first + 1);
  return Array.from({ length: count }, (_, n) => Number(((first + n) * step).toPrecision(14)));
}

/** A tick's label, with an exponent where that is much shorter. */
function tick(value) {
  const [plain, exponent] = [`${value}`, value.toExponential().replace("+", "")];
  return (plain.length > 6 && exponent.length < plain.length ? exponent : plain).replaceAll(
    "-",
    "−",
  );
}

export class Stage {
  /** `draw` paints one whole frame, and is also called when the size changes. */
  constructor(canvas, draw) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    canvas.stage = this;
    new ResizeObserver(() => canvas.isConnected && draw()).observe(canvas);
  }

  /** A colour from assets/styles/1-theme.css, such as "text" or "pc-1". */
  colour(name) {
    return this.style.getPropertyValue(`--${name}`) || this.colour("muted");
  }

  /** Start a frame. `withAxes` leaves margins for ticks and titles. */
  clear(withAxes = true) {
    const { canvas, pen } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    this.style = getComputedStyle(canvas);
    this.em = parseFloat(this.style.fontSize);
    canvas.width = width * devicePixelRatio; // which also wipes it
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [left, bottom] = withAxes ? [3.9 * this.em, 2.9 * this.em] : [0, 0];
    this.area = { left, top: 6, width: width - left - 12, height: height - bottom - 6 };
  }

  /** Data units per pixel on each axis, so that a frame (figures/base/canvas.py) fits. */
  unitsFor({ size, sameScale }) {
    const units = [size[0] / this.area.width, size[1] / this.area.height];
    return sameScale ? units.map(() => Math.max(...units)) : units;
  }

  /** Set the data point at the middle of the plot, and the data units per pixel. */
  look(middle, units) {
    Object.assign(this, { middle, units });
  }

  toPixel([x, y]) {
    const { left, top, width, height } = this.area;
    return [
      left + width / 2 + (x - this.middle[0]) / this.units[0],
      top + height / 2 - (y - this.middle[1]) / this.units[1],
    ];
  }

  toData([x, y]) {
    const { left, top, width, height } = this.area;
    return [
      this.middle[0] + (x - left - width / 2) * this.units[0],
      this.middle[1] - (y - top - height / 2) * this.units[1],
    ];
  }

  /** Draw the grid and titles, and keep all later drawing inside them. */
  axes([xTitle, yTitle], xTicks) {
    const { left, top, width, height } = this.area;
    const { pen, em } = this;
    const [[x0, y0], [x1, y1]] = [
      [left, top + height],
      [left + width, top],
    ].map((p) => this.toData(p));
    const small = { colour: "muted", size: 0.85 };
    const longest = Math.max(7, ...ticksBetween(x0, x1, 8).map((x) => tick(x).length));
    for (const x of xTicks ??
      ticksBetween(x0, x1, Math.max(longest > 7 ? 1.5 : 3.5, width / (0.8 * longest * em)))) {
      this.line([x, y0], [x, y1], { colour: x ? "grid" : "axis" });
      this.text(tick(x), [this.toPixel([x, y0])[0], top + height + 0.8 * em], small);
    }
    for (const y of ticksBetween(y0, y1, Math.max(3.5, height / (4 * em)))) {
      this.line([x0, y], [x1, y], { colour: y ? "grid" : "axis" });
      this.text(tick(y), [left - 4, this.toPixel([x0, y])[1]], {
        ...small,
        align: "right",
        room: left - 1.4 * em,
      });
    }
    this.text(xTitle, [left + width / 2, top + height + 2.2 * em], { room: width });
    pen.save();
    pen.rotate(-Math.PI / 2);
    this.text(yTitle, [-top - height / 2, 0.6 * em], { room: height });
    pen.restore();
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
  }

  /** Write text at a pixel, with a rim that keeps it readable over points. */
  text(text, [x, y], { colour = "text", size = 1, align = "center", bold = false, room } = {}) {
    const { pen } = this;
    pen.font = `${bold ? 600 : 400} ${size * this.em}px ${this.style.fontFamily}`;
    Object.assign(pen, {
      textAlign: align,
      textBaseline: "middle",
      lineWidth: 3,
      lineJoin: "round",
    });
    Object.assign(pen, { strokeStyle: this.colour("paper"), fillStyle: this.colour(colour) });
    pen.strokeText(text, x, y, room);
    pen.fillText(text, x, y, room);
  }

  line(from, to, style) {
    this.lines([[from, to]], style);
  }

  /** Draw lines through the points of each path. `fill` is the opacity of the area inside. */
  lines(paths, { colour, width = 1, dash = [], alpha = 1, fill = 0 }) {
    const { pen } = this;
    pen.save();
    pen.beginPath();
    for (const path of paths) {
      path.forEach((point, n) => pen[n ? "lineTo" : "moveTo"](...this.toPixel(point)));
    }
    pen.setLineDash(dash);
    pen.strokeStyle = pen.fillStyle = this.colour(colour);
    pen.lineWidth = (width * this.em) / 14;
    pen.globalAlpha = fill;
    if (fill) pen.fill();
    pen.globalAlpha = alpha;
    pen.stroke();
    pen.restore();
  }

  /** Draw points in the looks of a cloud (figures/base/canvas.py), leaving out any that is null. */
  points(points, { looks, lookOf }, { size = 1, alpha = 0.8 } = {}) {
    const { pen } = this;
    const crowd = points.length > 1000 ? 0.5 : points.length > 200 ? 0.75 : 1;
    const radius = 0.32 * this.em * size * crowd;
    const pixels = points.map((point) => point && this.toPixel(point));
    pen.globalAlpha = alpha;
    looks.forEach(([colour, shape], look) => {
      pen.fillStyle = colour;
      pixels.forEach((pixel, n) => {
        if (!pixel || (lookOf?.[n] ?? 0) !== look) return;
        const [x, y] = pixel;
        if (radius < 2.5) return pen.fillRect(x - radius, y - radius, 1.6 * radius, 1.6 * radius);
        pen.beginPath();
        outline(pen, shape, x, y, radius);
        pen.fill();
      });
    });
    pen.globalAlpha = 1;
  }

  ring(point, colour, filled = false) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(...this.toPixel(point), 0.65 * this.em, 0, 2 * Math.PI);
    Object.assign(pen, {
      strokeStyle: this.colour(colour),
      fillStyle: this.colour("paper"),
      lineWidth: 2.5,
    });
    if (filled) pen.fill();
    pen.stroke();
  }

  cross(point, name, alpha) {
    const { pen, em } = this;
    const [x, y] = this.toPixel(point);
    pen.globalAlpha = alpha;
    this.text(name, [x + 0.6 * em, y + em], { align: "left", bold: true });
    for (const [across, up] of [[0.7 * em, 1.25], [1.25, 0.7 * em]]) {
      pen.fillRect(x - across, y - up, 2 * across, 2 * up);
    }
    pen.globalAlpha = 1;
  }

  /** Draw the arrow of a component, counted from 0, with its name beyond the tip. */
  componentArrow(from, to, component, alpha = 1) {
    this.arrow(from, to, { name: `PC${component + 1}`, colour: `pc-${component + 1}`, alpha });
  }

  /** `aside` moves the name so many em to the arrow's left; `width` thickens the arrow. */
  arrow(from, to, { name, colour, alpha = 1, aside = 0, width = 1 }) {
    const { pen, em } = this;
    const [[x0, y0], [x1, y1]] = [this.toPixel(from), this.toPixel(to)];
    const [length, angle] = [Math.hypot(x1 - x0, y1 - y0), Math.atan2(y1 - y0, x1 - x0)];
    if (length < 2 || alpha < 0.01) return;
    const [head, shaft] = [Math.min(0.9 * em * Math.sqrt(width), 0.7 * length), 0.11 * em * width];
    const half = [
      [0, shaft],
      [length - head, shaft],
      [length - head, 0.45 * head + shaft / 2],
    ];
    pen.save();
    pen.globalAlpha = alpha;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const beyond = aside ? [aside * sin, -aside * cos] : [1.5 * cos, 0.9 * sin];
    this.text(name, [x1 + em * beyond[0], y1 + em * beyond[1]], { colour, bold: true });
    pen.translate(x0, y0);
    pen.rotate(angle);
    pen.beginPath();
    for (const corner of [...half, [length, 0], ...half.map(([x, y]) => [x, -y]).reverse()])
      pen.lineTo(...corner);
    pen.stroke(); // the same rim and colour as the name
    pen.fill();
    pen.restore();
  }

  pixelOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** Follow drags that start where `grabs(pixel, byFinger)`; elsewhere, a finger scrolls. */
  onDrag({ grabs, start = () => {}, move, end = () => {} }) {
    const { canvas } = this;
    let dragging = false;
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.area || event.button || !grabs(this.pixelOf(event), event.pointerType === "touch"))
        return;
      dragging = true;
      canvas.setPointerCapture(event.pointerId);
      start(this.pixelOf(event));
    });
    canvas.addEventListener("touchstart", (event) => dragging && event.preventDefault(), {
      passive: false,
    });
    canvas.addEventListener("pointermove", (event) => {
      if (dragging) move(this.pixelOf(event));
      else if (this.area) canvas.style.cursor = grabs(this.pixelOf(event), false) ? "grab" : "";
    });
    canvas.addEventListener("lostpointercapture", () => {
      dragging = false;
      end();
    });
  }
}

/** At most about `count` of the items, evenly spread: more lines than that hide the points. */
export const some = (items, count = 300) =>
  items.filter((_, n) => n % Math.ceil(items.length / count) === 0);
