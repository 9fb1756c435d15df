// Vectors are arrays, and matrices are arrays of rows.

export const dot = (a, b) => a.reduce((sum, value, n) => sum + value * b[n], 0);
export const plus = (a, b) => a.map((value, n) => value + b[n]);
export const times = (a, factor) => a.map((value) => value * factor);
export const minus = (a, b) => plus(a, times(b, -1));
export const apply = (matrix, vector) => matrix.map((row) => dot(row, vector));
export const mix = (from, to, fraction) => from + (to - from) * fraction;
export const radians = (degrees) => (degrees * Math.PI) / 180;
export const direction = (degrees) => [Math.cos(radians(degrees)), Math.sin(radians(degrees))];
export const angleOf = ([x, y]) => (Math.atan2(y, x) * 180) / Math.PI;
/** The angle of a line, from 0° to 180°. */
export const halfTurn = (degrees) => ((degrees % 180) + 180) % 180;

/** The covariance of the data along two directions. */
export const covarianceAlong = (covariance, a, b) => dot(a, apply(covariance, b));

/** Turn `vector` by `angle` in the plane of the perpendicular unit vectors `a` and `b`. */
export function turned(vector, a, b, angle) {
  const [alongA, alongB] = [dot(vector, a), dot(vector, b)];
  const [cosine, sine] = [Math.cos(angle) - 1, Math.sin(angle)];
  const change = plus(
    times(a, cosine * alongA - sine * alongB),
    times(b, sine * alongA + cosine * alongB),
  );
  return plus(vector, change);
}
