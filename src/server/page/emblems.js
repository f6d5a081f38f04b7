// A corner of each game's board, as its picture.

import { drawSurface, drawToken, Geometry } from "./board-art.js";
import { svg } from "./dom.js";

/**
 * @typedef {object} Emblem
 * @property {Pair<string>} colours
 * @property {string[]} picture `x` and `o` are the sides' stones, and a space is no point.
 * @property {number} spacing How many columns lie between lines.
 * @property {Pair<Place>[]} diagonals
 */

/** @type {Record<string, Emblem>} */
const EMBLEMS = {
  gomoku: {
    colours: ["black", "white"],
    picture: ["..ox", ".ox.", ".xo.", "x..."],
    spacing: 1,
    diagonals: [],
  },
  xiangqi: {
    colours: ["red", "black"],
    picture: [".將.", "..馬", "炮.."],
    spacing: 1,
    diagonals: cross(2),
  },
  jiaqi: {
    colours: ["white", "black"],
    picture: ["o . x", " . o ", ". x .", " . . ", "x . o"],
    spacing: 2,
    diagonals: cross(4),
  },
};

/** @type {Scene["tokens"]} */
const TOKENS = { x: [0, null], o: [1, null], 將: [1, "將"], 馬: [0, "馬"], 炮: [0, "炮"] };

export const FAMILIES = Object.keys(EMBLEMS);

/**
 * @param {number} last
 * @returns {Pair<Place>[]}
 */
function cross(last) {
  return [0, last].map((column) => [
    [column, 0],
    [last - column, last],
  ]);
}

/** @param {string} family */
export function emblem(family) {
  const { colours, picture, spacing, diagonals } = /** @type {Emblem} */ (EMBLEMS[family]);
  const last = picture.length - 1;
  const blank = picture.map(() => "");
  /** @type {Layout} */
  const layout = {
    family,
    colours,
    columns: blank,
    rows: blank,
    lines: [...diagonals],
    points: {},
  };
  const geometry = () => new Geometry(layout, false);
  /** @type {Scene["tokens"]} */
  const tokens = {};
  picture.forEach((text, row) => {
    /** @type {(column: number, row: number) => Place} */
    const at = (x, y) => [x, y];
    if (row % spacing === 0)
      layout.lines.push([at(0, row), at(last, row)], [at(row, 0), at(row, last)]);
    [...text].forEach((letter, column) => {
      if (letter !== " ") layout.points[`${column},${row}`] = [column, row];
      if (TOKENS[letter]) tokens[`${column},${row}`] = TOKENS[letter];
    });
  });
  const { width, height } = geometry();
  return svg(
    "svg",
    { class: "surface emblem", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    drawSurface(geometry()),
    ...Object.entries(tokens).map(([name, token]) => drawToken(geometry(), name, token)),
  );
}
