// A classic script, unlike the others: Dash asks for these functions before modules have run.
{
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;

  /** Apply the theme, and describe the screen as `Screen` in components/figures/base/screen.py. */
  window.describeScreen = () => {
    const dark = (root.dataset.chosenTheme ?? (prefersDark.matches ? "dark" : "light")) === "dark";
    root.dataset.bsTheme = dark ? "dark" : "light";
    const touch = matchMedia("(pointer: coarse)").matches;
    return {
      dark,
      touch,
      dense: devicePixelRatio > 1,
      narrow: innerWidth < 560,
      zooms: window.zooms ?? [],
    };
  };
  const report = () =>
    window.dash_clientside.set_props("screen", { data: window.describeScreen() });

  try {
    window.kept = localStorage;
  } catch {
    window.kept = {}; // storage is blocked, as it may be inside a course page
  }
  const othersLinks = {}; // of other people's uploads, which must not outlast this tab
  const linksFor = (upload) => (window.kept[`upload-${upload}`] ? window.kept : othersLinks);
  /** The link at which an upload was last edited in this browser, or null. */
  window.leftAt = (upload) => linksFor(upload)[`left-${upload}`] || null;
  window.ownUploads = () => {
    const uploads = Object.keys(window.kept).flatMap((key) => /^upload-(.+)/.exec(key)?.[1] ?? []);
    return Object.fromEntries(uploads.map((upload) => [upload, !!window.leftAt(upload)]));
  };

  let shown = {};
  window.dash_clientside = {
    visitor: {
      describe: () => [window.describeScreen(), window.ownUploads()],
      remember([upload, link]) {
        const isNews = !link !== !window.leftAt(upload);
        linksFor(upload)[`left-${upload}`] = link ?? "";
        if (isNews) window.dash_clientside.set_props("own-uploads", { data: window.ownUploads() });
      },
      /** The browser's half of components/framework/slots.py. */
      apply({ before, changes, after }) {
        if (JSON.stringify(before) !== JSON.stringify(shown)) return report(); // so ask again
        for (const [slot, content] of Object.entries(changes)) {
          const [id, property] = slot.split(".");
          window.dash_clientside.set_props(id, { [property]: content });
        }
        window.dash_clientside.set_props("shown", { data: (shown = after) });
      },
    },
  };

  if (window.kept.theme) root.dataset.chosenTheme = window.kept.theme;
  window.describeScreen();
  prefersDark.addEventListener("change", report);
  document.addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    root.dataset.chosenTheme = root.dataset.bsTheme === "dark" ? "light" : "dark";
    report();
    window.kept.theme = root.dataset.chosenTheme;
  });
}
