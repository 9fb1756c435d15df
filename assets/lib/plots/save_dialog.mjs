// The camera beside a plot opens a dialog (components/framework/document.html) to save it at any size.
import { showMessage } from "../page/notices.mjs";

/** The figure on its own, with a legend, and with all its points drawn by plotly. */
function standalone(plot) {
  const named = new Set();
  const data = plot.data.map((trace) => {
    if (trace.meta !== "rows") return { ...trace, showlegend: Boolean(trace.showlegend) };
    const isNew = Boolean(trace.name) && !named.has(trace.name) && Boolean(named.add(trace.name));
    const marker = { ...trace.marker, maxdisplayed: 0, showscale: "colorscale" in trace.marker };
    return { ...trace, marker, showlegend: isNew };
  });
  const legend = {
    ...plot.layout.legend,
    orientation: "h",
    y: 1,
    yanchor: "bottom",
    itemsizing: "constant",
  };
  return { data, layout: { ...structuredClone(plot.layout), showlegend: true, legend } };
}

export function watchFigureSaving() {
  const dialog = document.getElementById("save-figure");
  const fields = dialog.querySelector("form").elements;
  let plot = null;

  const open = (event) => {
    const camera = event.target.closest(".modebar-btn[data-title^=Download]");
    if (!camera) return;
    event.stopPropagation();
    plot = camera.closest(".js-plotly-plot");
    dialog.querySelector("[value=svg]").disabled = plot.data.some(
      ({ type }) => type === "scatter3d",
    );
    dialog.returnValue = "";
    dialog.showModal();
  };
  document.addEventListener("click", open, { capture: true });

  dialog.addEventListener("close", () => {
    const format = dialog.returnValue;
    if (format !== "png" && format !== "svg") return;
    const [width, height] = [fields.width.valueAsNumber, fields.height.valueAsNumber];
    const scale = format === "png" ? fields.dpi.valueAsNumber / 96 : 1;
    const filename = `eigenlens-${plot.closest(".dash-graph").id.replace("view-", "") || "figure"}`;
    window.Plotly.downloadImage(standalone(plot), { format, width, height, scale, filename }).catch(
      () => showMessage("The figure could not be saved. Try a smaller size."),
    );
  });
}
