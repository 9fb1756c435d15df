// Show a term's meaning (components/glossary.py) on hover, tap and focus.

const GAP = 8;

export function watchTerms() {
  const tip = Object.assign(document.createElement("div"), { id: "meaning", hidden: true });
  tip.role = "tooltip";
  document.body.append(tip);

  const show = ({ target }) => {
    const term = target.closest?.(".term");
    tip.hidden = !term;
    if (!term) return;
    tip.textContent = term.dataset.meaning;
    const { left, top, bottom } = term.getBoundingClientRect();
    const above = top - tip.offsetHeight - GAP;
    tip.style.left = `${Math.max(GAP, Math.min(left, innerWidth - tip.offsetWidth - GAP))}px`;
    tip.style.top = `${above > 0 ? above : bottom + GAP}px`;
  };
  for (const type of ["pointerover", "focusin", "click"]) document.addEventListener(type, show);
  for (const type of ["scroll", "keydown"]) {
    document.addEventListener(type, () => (tip.hidden = true), { capture: true });
  }
}
