// The chart of a comparison, drawn at the size that it is shown, and the files that it can be saved as.

import { ask, coalesced, insist } from "../api.js";
import { $, download, h, imageOf, redraw } from "../dom.js";
import { clearErrors, showError } from "../errors.js";
import { onTheme, theme } from "../theme.js";

const [card, figure] = [$("#odds-chart"), $("#chart")];
const [NARROWEST, WIDEST, SAVED_WIDTH, SHARPNESS] = [280, 2000, 900, 2];
let question;
let drawnWidth;

const width = () => Math.min(Math.max(figure.clientWidth, NARROWEST), WIDEST);

const draw = coalesced(async ({ outdated }) => {
  if (!question) return;
  const alt = `Chart of the damage of ${Object.keys(question.builds).join(", ")}`;
  drawnWidth = width();
  const drawn = await insist("chart", { ...question, theme: theme(), width: drawnWidth }).then(
    ({ svg }) => imageOf(svg, alt),
    (error) => h("p.muted", {}, error.message),
  );
  if (outdated() || !question) return;
  redraw(figure, drawn);
  card.ariaBusy = "false";
});

/** With no question, there is no chart. */
export function showChart(asked) {
  question = asked;
  card.hidden = !asked;
  card.ariaBusy = "true";
  clearErrors(card);
  if (asked) draw();
  else redraw(figure);
}

async function savePicture() {
  const { svg } = await ask("chart", { ...question, theme: "light", width: SAVED_WIDTH });
  const image = imageOf(svg, "");
  await image.decode();
  const canvas = h("canvas", { width: image.naturalWidth * SHARPNESS, height: image.naturalHeight * SHARPNESS });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download("odds.png", blob));
}

/** Without a byte order mark, Excel misreads names outside ASCII. */
async function saveTable() {
  const { csv } = await ask("csv", question);
  download("odds.csv", new Blob(["\ufeff", csv], { type: "text/csv" }));
}

const saving = (save) => (event) => {
  clearErrors(card);
  save().catch((error) => showError(error, event.target));
};

$("#save-picture").onclick = saving(savePicture);
$("#save-table").onclick = saving(saveTable);
onTheme(() => figure.clientWidth && draw());
new ResizeObserver(() => figure.clientWidth && Math.abs(width() - drawnWidth) > 40 && draw()).observe(figure);
