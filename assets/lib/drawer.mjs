// On a narrow screen, the sidebar slides in over the plots.

export function watchDrawer() {
  const setOpen = (open) => document.body.classList.toggle("drawer-open", open);
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#open-controls")) {
      setOpen(true);
      document.getElementById("close-controls").focus();
    } else if (target.closest("#close-controls") || !target.closest("#sidebar")) {
      setOpen(false);
    }
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
}
