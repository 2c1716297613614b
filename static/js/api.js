// All traffic with the server. Addresses are relative, so the pages work under any sub-path.

/** @import { Evaluation, Model, Neuron, Reading, Result, Sample, TestPicture, TrainingEvent, Unit, Upload, Verdict } from "./lib/types.js" */
/** @typedef {(share: number) => void} Progress */

const PATIENCE = 10_000;
const GATEWAY_ERRORS = [502, 503, 504]; // a proxy is there, but no server behind it

/** Fires "lost" when the server cannot be reached, and "found" whenever it answers. */
export const connection = new EventTarget();

/** @param {object} body @returns {RequestInit} */
function post(body) {
  const headers = { "Content-Type": "application/json" };
  return { method: "POST", headers, body: JSON.stringify(body) };
}

/** The server's reason for refusing, as an error. @param {Response} response */
async function refusal(response) {
  const body = await response.json().catch(() => null);
  return new Error(
    body?.detail ?? `The server refused: ${response.status} ${response.statusText}.`,
  );
}

/**
 * Asks until there is an answer: through a lost connection, and through "202, still working".
 * @param {string} path
 * @param {() => RequestInit} [options] Called for each try, so that a retry sends the newest data.
 * @param {Progress} [onProgress]
 */
async function ask(path, options, onProgress) {
  for (let failures = 0; ; ) {
    const init = { signal: AbortSignal.timeout(PATIENCE), ...options?.() };
    let response, body;
    try {
      response = await fetch(`api/${path}`, init);
      body = response.ok ? await response.json() : null;
    } catch {
      response = null;
    }
    if (!response || GATEWAY_ERRORS.includes(response.status)) {
      // The first retry is at once and silent: another replica may be there to take it.
      if (failures++) {
        connection.dispatchEvent(new Event("lost"));
        await new Promise((resolve) => setTimeout(resolve, 700));
      }
      continue;
    }
    connection.dispatchEvent(new Event("found"));
    if (!response.ok) throw await refusal(response);
    if (response.status !== 202) return body;
    onProgress?.(body.progress);
  }
}

/**
 * Makes a task run one at a time. Calls that come meanwhile become one more run afterwards, so the
 * last run always sees the newest state.
 * @param {() => Promise<void>} task
 */
export function oneAtATime(task) {
  let [running, wanted] = [false, false];
  return async function run() {
    wanted = running;
    if (running) return;
    running = true;
    try {
      await task();
    } finally {
      running = false;
      if (wanted) run();
    }
  };
}

/** @param {string} model */
const at = (model) => `models/${encodeURIComponent(model)}`;

/** @param {string} model @returns {Promise<Model>} */
export const describe = (model) => ask(at(model));

/** @param {string} model */
export const weightsUrl = (model) => `api/${at(model)}/weights`;

/** @param {() => object} question @returns {Promise<Reading>} */
export const predict = (question) => ask("predict", () => post(question()));

/** @param {string} model @param {Blob} file @returns {Promise<Upload>} */
export async function predictPicture(model, file) {
  // Not retried: a large file on poor Wi-Fi is the learner's to send again.
  const path = `api/predict/image?${new URLSearchParams({ model })}`;
  const response = await fetch(path, { method: "POST", body: file }).catch(() => {
    throw new Error("The picture could not be sent. Check the connection, and try again.");
  });
  if (!response.ok) throw await refusal(response);
  return response.json();
}

/** @param {object} attempt @returns {Promise<Verdict>} */
export const judge = (attempt) => ask("challenges", () => post(attempt));

/** @param {string} model @param {number} position @param {string} order @returns {Promise<Sample>} */
export const sample = (model, position, order) =>
  ask(`${at(model)}/samples/${position}?order=${order}`);

/** @param {string} model @param {Neuron} neuron @returns {Promise<TestPicture[]>} */
export const favourites = (model, { layer, index }) =>
  ask(`${at(model)}/layers/${layer}/neurons/${index}/favourites`);

/** @param {string} model @param {Unit[]} off @returns {Promise<{ before: number, after: number, count: number }>} */
export const accuracy = (model, off) => ask("accuracy", () => post({ model, off }));

/** @param {string} model @param {Progress} onProgress @returns {Promise<Evaluation>} */
export const evaluation = (model, onProgress) =>
  ask(`${at(model)}/evaluation`, undefined, onProgress);

/**
 * @param {string} model @param {{ start: number, size: number, truth?: number, answer?: number }} which
 * @returns {Promise<{ count: number, results: Result[] }>}
 */
export function results(model, which) {
  const query = new URLSearchParams(Object.entries(which).map(([key, value]) => [key, `${value}`]));
  return ask(`${at(model)}/results?${query}`);
}

/** @param {object} plan @param {AbortSignal} signal @returns {AsyncGenerator<TrainingEvent>} */
export async function* train(plan, signal) {
  const response = await fetch("api/train", { ...post(plan), signal });
  if (!response.ok || !response.body) throw await refusal(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unfinished + chunk.value).split("\n\n");
    unfinished = events.pop() ?? "";
    for (const event of events) yield JSON.parse(event.slice("data: ".length));
  }
}
