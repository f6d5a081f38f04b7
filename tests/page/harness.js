// What the browser tests share: the program under test, and Chromium.

import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";

/** The path of `sanqi`. */
export const binary = resolve(process.env.SANQI ?? "target/debug/sanqi");

/** Starts the browser that `CHROMIUM` names, or else `chromium` from the search path. */
export function launchBrowser() {
  const places = (process.env.PATH ?? "").split(delimiter).map((path) => join(path, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? places.find(existsSync) });
}
