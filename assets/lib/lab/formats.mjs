// Twins of `number` and `percent` in components/figures/base/formats.py, for values that change
// during a drag, with no request. tests/browser/test_lab.py compares the two.

/** Write a value with so many decimals. Like Python, round its exact digits, and ties to even. */
function rounded(value, decimals, options) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const style = { ...digits, roundingMode: "halfEven", useGrouping: false, ...options };
  return new Intl.NumberFormat("en-US", style).format(value.toPrecision(21));
}

/** Write a number to four significant digits, without an exponent at everyday sizes. */
export function number(value) {
  if (!value) return "0";
  const [mantissa, exponent] = rounded(value, 3, { notation: "scientific" }).split("E");
  const size = Number(exponent);
  const text =
    size > -5 && size < 7
      ? rounded(value, Math.max(3 - size, 0), { useGrouping: size > 3 })
      : `${mantissa}e${size < 0 ? "-" : "+"}${`${Math.abs(size)}`.padStart(2, "0")}`;
  return text.replaceAll("-", "−");
}

export const percent = (share) => `${rounded(100 * share, 2)}\u00a0%`;
