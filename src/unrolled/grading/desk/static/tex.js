// MathJax, as in Jupyter, less the commands that make links or set styles.
window.MathJax = {
  loader: { load: ["input/tex", "output/svg", "ui/safe", "a11y/assistive-mml"] },
  options: { safeOptions: { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "none" } } },
  tex: { packages: { "[-]": ["require"] } },
  svg: { fontCache: "none" },
  startup: {
    typeset: false,
    async pageReady() {
      MathJax.startup.document.addStyleSheet();
      // The rubric goes first, so that a student's macros cannot change it.
      for (const part of ["#rubric", "#work"]) {
        for (const formula of document.querySelectorAll(`${part} .tex`)) {
          const display = formula.classList.contains("display");
          const drawn = await MathJax.tex2svgPromise(formula.textContent, { display }).catch(() => null);
          if (drawn && !drawn.querySelector("[data-mjx-error]")) formula.replaceChildren(drawn);
          else formula.classList.add("unreadable");
        }
      }
      document.body.dataset.typeset = "";
      document.dispatchEvent(new Event("typeset"));
    },
  },
};
