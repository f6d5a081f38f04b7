// A hall on a free loopback port, and people who use it as people do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { binary } from "./harness.js";

export class Hall {
  #folder = mkdtempSync(join(tmpdir(), "sanqi-"));
  /** @type {import("node:child_process").ChildProcess} */
  #process;
  url = "http://127.0.0.1:0/";

  /** Opens, or opens again at the same address. */
  async open() {
    const options = ["--listen", new URL(this.url).host, "--data", join(this.#folder, "hall.db")];
    this.#process = spawn(binary, ["serve", ...options], { stdio: ["ignore", "pipe", "inherit"] });
    for await (const greeting of createInterface(this.#process.stdout)) {
      this.url = greeting.split(" ").at(-1);
      return this;
    }
    throw new Error("the hall did not open");
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.#folder, { recursive: true });
  }
}

export class Visitor {
  /** @type {string[]} Errors of the page, and requests to anywhere but the hall. */
  #faults = [];
  /** @type {"mouse" | "touch" | "keyboard"} */
  hand = "mouse";

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {Hall} hall
   * @param {import("playwright-core").BrowserContextOptions} device
   */
  static async arrive(browser, hall, device = {}) {
    const page = await browser.newPage({ locale: "en", reducedMotion: "reduce", ...device });
    const visitor = new Visitor(page);
    if (device.hasTouch) visitor.hand = "touch";
    page.on("pageerror", (error) => visitor.#faults.push(String(error.stack)));
    page.on(
      "console",
      (line) => /Content Security/.test(line.text()) && visitor.#faults.push(line.text()),
    );
    page.on(
      "request",
      (request) => request.url().startsWith(hall.url) || visitor.#faults.push(request.url()),
    );
    await page.goto(hall.url);
    return visitor;
  }

  async leave() {
    await this.page.close();
    assert.deepEqual(this.#faults, []);
  }

  /**
   * Waits until an element shows the text.
   * @param {string} selector
   * @param {string | RegExp} [text]
   */
  async sees(selector, text) {
    await this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  /** @param {string} label A button's or a link's. */
  async press(label) {
    const controls = this.page.locator("button, a").filter({ visible: true });
    await controls.getByText(label, { exact: true }).last().click();
  }

  /**
   * @param {"register" | "login"} way
   * @param {string} name
   */
  async signIn(way, name, password = "open sesame") {
    await this.page.fill("[autocomplete=username]", name);
    await this.page.fill("[type=password]", password);
    await this.page.click(`[value=${way}]`);
  }

  /** @param {Record<string, string>} choices The form's lists, by name. */
  async openRoom(choices) {
    await this.page.click("a.brand");
    await this.page.click(".starter");
    for (const [name, value] of Object.entries(choices)) {
      await this.page.selectOption(`dialog [name=${name}]`, value);
    }
    await this.page.click("dialog .primary");
    await this.sees(".seat");
  }

  /** Enters the room that another visitor is in, from the lobby. @param {Visitor} host */
  async follow(host) {
    await this.page.click("a.brand");
    await this.page.click(`.rooms [href="${new URL(host.page.url()).hash}"]`);
    await this.sees(".seat");
  }

  /** @param {string} text */
  async say(text) {
    await this.page.fill(".chat input", text);
    await this.page.press(".chat input", "Enter");
  }

  /** @param {number} count */
  async seesPlies(count) {
    await this.page.waitForFunction((n) => document.querySelectorAll(".move").length === n, count);
  }

  /**
   * Where a point is in the window, as its coordinates on the board say.
   * @param {string} point
   * @returns {Promise<[number, number]>}
   */
  #find(point) {
    return this.page.evaluate((name) => {
      document.querySelector(".board").scrollIntoView({ block: "nearest" });
      const labels = [...document.querySelectorAll(".board .coordinate")];
      const box = (text) => labels.find((it) => it.textContent === text).getBoundingClientRect();
      const [column, row] = [box(name[0]), box(name.slice(1))];
      return [column.x + column.width / 2, row.y + row.height / 2];
    }, point);
  }

  /** @param {string} point */
  async #steerTo(point) {
    const [x, y] = await this.#find(point);
    const cursor = this.page.locator(".cursor");
    await this.page.press(".board svg", "ArrowUp");
    while ((await cursor.getAttribute("data-at")) !== point) {
      const box = await cursor.boundingBox();
      const [dx, dy] = [x - box.x - box.width / 2, y - box.y - box.height / 2];
      const isLevel = Math.abs(dy) < box.height / 4;
      const [ahead, behind] = isLevel ? ["Right", "Left"] : ["Down", "Up"];
      await this.page.keyboard.press(`Arrow${(isLevel ? dx : dy) > 0 ? ahead : behind}`);
    }
  }

  /** Makes a move, or just picks a piece up. @param {string} move */
  async play(move) {
    const points = move.match(/[a-z]\d+/g);
    // A finger aims a stone with one tap, and places it with another.
    if (this.hand === "touch" && points.length === 1) points.push(move);
    for (const point of points) {
      if (this.hand === "keyboard") {
        await this.#steerTo(point);
        await this.page.keyboard.press("Enter");
      } else if (this.hand === "touch") {
        await this.page.touchscreen.tap(...(await this.#find(point)));
      } else {
        await this.page.mouse.click(...(await this.#find(point)));
      }
    }
  }
}

/** @type {import("playwright-core").BrowserContextOptions} */
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
