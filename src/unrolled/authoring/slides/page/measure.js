// The faults of each slide, in reveal.js's print view, where all are laid out at full size.
(floors) => {
  const LETTERING = 23; // pixels of a chapter's figure: 11 points at 150 to the inch
  const SCRIPTS = ["msub", "msup", "msubsup", "mfrac", "munder", "mover", "munderover"]
    .map((kind) => `[data-mml-node=${kind}]`)
    .join();
  const box = (element) => element.getBoundingClientRect();
  const all = (page, selector) => [...page.querySelectorAll(selector)];

  function* texts(page) {
    const walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = walker.currentNode;
      if (text.data.trim() && !text.parentElement.closest("mjx-container")) yield text;
    }
  }

  function* contents(page) {
    for (const text of texts(page)) {
      const range = new Range();
      range.selectNode(text);
      yield [text.parentElement, range.getBoundingClientRect()];
    }
    for (const element of all(page, "mjx-container > svg, img, table, pre, .question"))
      yield [element, box(element)];
  }

  function* overflow(page) {
    const body = page.querySelector(".body");
    let [below, beside] = [0, 0];
    for (const [element, { bottom, left, right, width }] of contents(page)) {
      if (!width) continue;
      const room = box(element.closest("pre, .column") ?? body);
      if (body.contains(element)) below = Math.max(below, bottom - box(body).bottom);
      beside = Math.max(beside, right - room.right, room.left - left);
    }
    // A line's box is a little taller than its letters.
    if (below > 4) yield `it overflows by ${Math.ceil(below)} px at the bottom`;
    if (beside > 1) yield `it overflows by ${Math.ceil(beside)} px at the side`;
  }

  function* sizes(page) {
    for (const { parentElement: element } of texts(page)) {
      if (element.closest("sub, sup") || !element.offsetWidth) continue;
      const scale = Math.min(1, (box(element).width + 1) / element.offsetWidth);
      const size = scale * parseFloat(getComputedStyle(element).fontSize);
      yield [element.closest("pre, code") ? "code" : "text", size];
    }
    // MathJax draws on a grid of 1000 to the em, and shrinks by a transform.
    for (const part of all(page, "[data-mml-node=math], [data-mml-node=mstyle]"))
      if (!part.closest(SCRIPTS)) yield ["mathematics", 1000 * part.getScreenCTM().a];
    for (const image of all(page, ".frame img")) {
      const { width, height } = box(image);
      const scale = Math.min(width / image.naturalWidth, height / image.naturalHeight);
      yield ["a figure's lettering", LETTERING * scale];
    }
  }

  function* tooSmall(page) {
    const found = [...sizes(page)];
    for (const [kind, floor] of Object.entries(floors)) {
      const least = Math.min(...found.filter(([k]) => k === kind).map(([, size]) => size));
      if (least < floor - 0.05) yield `${kind} is ${least.toFixed(1)} px, under ${floor}`;
    }
  }

  function* broken(slide) {
    for (const error of all(slide, "[data-mjx-error]"))
      yield `mathematics is not typeset: ${error.dataset.mjxError}`;
    for (const formula of all(slide, ".math:not(:has(mjx-container))"))
      yield `mathematics is not typeset: ${formula.textContent}`;
    for (const image of all(slide, "img"))
      if (!image.naturalWidth) yield `a picture did not load: ${image.getAttribute("src")}`;
  }

  return all(document, ".page").map((page) => [
    ...overflow(page),
    ...tooSmall(page),
    ...broken(page.parentElement),
  ]);
}
