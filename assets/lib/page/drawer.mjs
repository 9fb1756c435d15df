// On a narrow screen, the sidebar slides in over the plots.

export function watchDrawer() {
  const setOpen = (open) => {
    const losesFocus = !open && document.querySelector(".drawer-open #sidebar:focus-within");
    document.body.classList.toggle("drawer-open", open);
    if (losesFocus) document.getElementById("open-controls").focus();
  };
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#open-controls")) {
      setOpen(true);
      document.getElementById("close-controls").focus();
    } else if (target.closest("#close-controls") || !target.closest("#sidebar")) {
      setOpen(false);
    }
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
  document.addEventListener("focusin", ({ target }) => {
    if (!target.closest("#sidebar, #open-controls")) setOpen(false);
  });
}
