// The door: log in, register or come in as a guest.

import { button, field, html } from "./dom.js";
import { emblem, FAMILIES } from "./emblems.js";
import { request } from "./server.js";
import { words } from "./words.js";

/** @param {() => void} signedIn */
export function signInView(signedIn) {
  const name = html("input", { required: true, autocomplete: "username", autocapitalize: "off" });
  const password = html("input", {
    required: true,
    type: "password",
    autocomplete: "current-password",
  });
  const problem = html("p", { class: "problem", role: "alert" });
  /**
   * @param {string} path
   * @param {object} body
   */
  const attempt = (path, body) =>
    request(path, body).then(signedIn, (refusal) => problem.replaceChildren(refusal.message));
  /** @param {SubmitEvent & { submitter: HTMLButtonElement }} event */
  const submit = (event) => {
    event.preventDefault();
    void attempt(event.submitter.value, { name: name.value, password: password.value });
  };
  return html(
    "main",
    { class: "door" },
    html("div", { class: "emblems" }, ...FAMILIES.map(emblem)),
    html("h1", {}, words.hall),
    html("p", { class: "hint" }, words.tagline),
    html(
      "form",
      { class: "card", submit },
      field(words.name, name),
      field(words.password, password),
      problem,
      html(
        "div",
        { class: "buttons" },
        html("button", { class: "primary", value: "login" }, words.logIn),
        html("button", { value: "register" }, words.register),
      ),
      html("p", { class: "divider" }, words.or),
      button(words.asGuest, () => attempt("guest", {})),
    ),
  );
}
