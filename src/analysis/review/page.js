// @ts-check
// Steps through the reviewed games. An element with `data-plies` shows at those plies only, and
// one with `data-ply` leads to that ply.

/** @type {Record<string, number | undefined>} */
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

class Review {
  /** @param {HTMLElement} section */
  constructor(section) {
    this.section = section;
    this.ply = 0;
    this.lastPly = section.querySelectorAll("tbody tr").length;
    section.addEventListener("click", ({ target }) => {
      const control = target instanceof Element ? target.closest("[data-ply], [data-step]") : null;
      if (control) {
        const ply = control.getAttribute("data-ply");
        this.show(
          ply === null ? this.ply + Number(control.getAttribute("data-step")) : Number(ply),
        );
      }
    });
  }

  /** @param {number} wanted */
  show(wanted) {
    this.ply = Math.max(0, Math.min(wanted, this.lastPly));
    const ply = String(this.ply);
    for (const element of this.section.querySelectorAll("[data-plies]")) {
      element.classList.toggle("off", !element.matches(`[data-plies~="${ply}"]`));
    }
    for (const element of this.section.querySelectorAll("[data-ply]")) {
      element.classList.toggle("current", element.getAttribute("data-ply") === ply);
    }
    // Only the list scrolls: moving the page would take the board out of sight on a phone.
    const list = this.section.querySelector(".moves");
    const row = this.section.querySelector("tr.current");
    list?.scrollTo(0, row instanceof HTMLElement ? row.offsetTop - list.clientHeight / 2 : 0);
  }
}

const reviews = [...document.querySelectorAll("section")].map((section) => new Review(section));
const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("games"));

function showChosenGame() {
  for (const [index, review] of reviews.entries()) {
    review.section.classList.toggle("off", index !== chooser.selectedIndex);
  }
  const chosen = reviews[chooser.selectedIndex];
  chosen?.show(chosen.ply);
}

for (const { section } of reviews) {
  chooser.add(new Option(section.querySelector("h1")?.textContent ?? ""));
}
chooser.hidden = reviews.length < 2;
chooser.addEventListener("change", showChosenGame);
document.addEventListener("keydown", (event) => {
  const step = KEY_STEPS[event.key];
  const chosen = reviews[chooser.selectedIndex];
  if (step !== undefined && chosen && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    chosen.show(chosen.ply + step);
  }
});
showChosenGame();
