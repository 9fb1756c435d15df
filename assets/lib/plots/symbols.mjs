// The outlines of plotly's marker symbols, for a canvas.

const CROSS = [0.4, 0.4, 1.2, 0.4, 1.2, -0.4, 0.4, -0.4, 0.4, -1.2, -0.4, -1.2];
// x, y, x, y… around the middle, in radii.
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
