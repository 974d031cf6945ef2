// One picture at the window's size. Photographs of paper often lie on their side.
const LONGEST = 2400; // pixels
const dialog = document.querySelector("#enlarged");
const pictures = [...document.querySelectorAll(".picture img")];
let place = 0;
let turns = 0;

export function enlarge(button) {
  const chosen = pictures.indexOf(button.querySelector("img"));
  place = chosen < 0 ? (place + 1) % pictures.length : chosen;
  turns = 0;
  draw();
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".frame").focus();
}

export function rotate() {
  turns += 1;
  draw();
}

export function zoom() {
  dialog.classList.toggle("filled");
}

function draw() {
  const picture = pictures[place];
  const scale = LONGEST / Math.max(picture.naturalWidth, picture.naturalHeight, 1);
  const size = [picture.naturalWidth * scale, picture.naturalHeight * scale];
  const canvas = dialog.querySelector("canvas");
  [canvas.width, canvas.height] = turns % 2 ? size.toReversed() : size;
  if (!picture.naturalWidth) return; // it is damaged
  const context = canvas.getContext("2d");
  context.translate(canvas.width / 2, canvas.height / 2);
  context.rotate((turns * Math.PI) / 2);
  context.drawImage(picture, -size[0] / 2, -size[1] / 2, ...size);
}
