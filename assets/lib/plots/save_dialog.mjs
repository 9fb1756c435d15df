// The camera beside a plot opens the dialog #save-figure, which saves the plot at any size.
import { showMessage } from "../page/notices.mjs";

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
  document.addEventListener("click", open, { capture: true }); // before plotly's own download

  dialog.addEventListener("close", async () => {
    const format = dialog.returnValue;
    if (format !== "png" && format !== "svg") return;
    const [width, height] = [fields.width.valueAsNumber, fields.height.valueAsNumber];
    const scale = format === "png" ? fields.dpi.valueAsNumber / 96 : 1;
    const filename = `eigenlens-${plot.closest(".dash-graph").id.replace("view-", "") || "figure"}`;
    const { standalone } = await import("./standalone.mjs");
    window.Plotly.downloadImage(standalone(plot), { format, width, height, scale, filename }).catch(
      () => showMessage("The figure could not be saved. Try a smaller size."),
    );
  });
}
