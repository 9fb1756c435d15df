// Bring a view's math into sight when it opens.

export function watchMath() {
  document.addEventListener("click", ({ target }) => {
    const view = target.closest("[aria-expanded=false]")?.closest(".view");
    if (!view) return;
    const opened = new MutationObserver(() => {
      opened.disconnect();
      view.querySelector(".formula")?.scrollIntoView({ block: "center" });
    });
    opened.observe(view.querySelector(".math"), { childList: true });
  });
}
