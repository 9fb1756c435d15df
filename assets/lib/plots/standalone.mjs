// A figure as it must be away from the page: in a saved picture, and in the HTML report.
// The report (components/panels/export/report.py) inlines this file, so it may import nothing.

/** Return a copy of a figure that has its own legend, and whose points plotly draws itself. */
export function standalone({ data, layout }) {
  const inLegend = new Set(); // a matrix of plots repeats each group in every plot
  const traces = data.map((trace) => {
    const showlegend = Boolean(trace.name) && !inLegend.has(trace.name);
    if (trace.meta !== "rows") return { showlegend, ...trace };
    inLegend.add(trace.name);
    const marker = { ...trace.marker, maxdisplayed: 0, showscale: "colorscale" in trace.marker };
    return { ...trace, marker, showlegend };
  });
  // The points of a crowd are too small to serve as keys, but "constant" would also thicken lines.
  const itemsizing = inLegend.size ? "constant" : "trace";
  const legend = { ...layout.legend, orientation: "h", y: 1, yanchor: "bottom", itemsizing };
  return { data: traces, layout: { ...structuredClone(layout), showlegend: true, legend } };
}
