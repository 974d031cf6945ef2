// Typesets the mathematics, and only then starts reveal.js, which counts the steps.

function stepThroughRows() {
  for (const equation of document.querySelectorAll(".by-rows")) {
    const table = equation.querySelector("[data-mml-node=mtable]");
    const rows = table?.querySelectorAll(":scope > [data-mml-node=mtr]") ?? [];
    [...rows].slice(1).forEach((row) => row.classList.add("fragment"));
  }
}

// The speaker view lacks the style that hides a formula's copy for screen readers.
function dropSpokenCopiesFromNotes() {
  for (const copy of document.querySelectorAll(".notes mjx-assistive-mml")) {
    copy.parentElement.querySelector("svg").removeAttribute("aria-hidden");
    copy.remove();
  }
}

function present() {
  return Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    hash: true, // counted from 0, as the speaker view expects
    slideNumber: "c",
    transition: "none",
    controlsTutorial: false,
    scrollActivationWidth: null,
    defaultTiming: 0, // without one, the speaker view shows no pace
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes, RevealZoom],
  });
}

window.MathJax = {
  // Without these two, a misspelt command is an error that `--check` can find.
  tex: { packages: { "[-]": ["noundefined", "noerrors"] } },
  options: { ignoreHtmlClass: "reveal", processHtmlClass: "math", enableMenu: false },
  startup: {
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      stepThroughRows();
      dropSpokenCopiesFromNotes();
      await present();
    },
  },
};
