// dcc.Graph makes its plot late and tells nobody, so each is wired when it appears.
import { link } from "./links.mjs";
import { paint } from "../framework/painted_points.mjs";

export function watchPlots() {
  const [plots, wired] = [document.getElementsByClassName("js-plotly-plot"), new WeakSet()];
  new MutationObserver(() => {
    for (const plot of plots) {
      if (!plot.on || wired.has(plot)) continue;
      wired.add(plot);
      for (const event of ["plotly_afterplot", "plotly_relayouting"]) {
        plot.on(event, () => paint(plot));
      }
      paint(plot);
      const graph = plot.closest("[id^=view-], #pick-row");
      if (graph) link(graph.id.split("-").at(-1), plot);
    }
  }).observe(document.body, { subtree: true, childList: true });
}
