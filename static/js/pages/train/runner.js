// Has the server make a run, and follows its stream through a poor connection.

/** @import { Run, TrainingEvent } from "../../lib/types.js" */
/** @import { Plan } from "../../lib/wire.js" */
import { LATE, pause, Refusal, ROOT, report, requestWith, TROUBLES } from "../../connection.js";
import { count, share } from "../../lib/format.js";

const SILENCE = 6000; // milliseconds after which the stream is given up, and asked for again
const REPLAY_PACE = 50; // for each frame of a run that was made before

/** @param {Plan} plan @param {AbortSignal} signal @returns {AsyncGenerator<TrainingEvent>} */
async function* events(plan, signal) {
  const stream = new AbortController();
  signal.addEventListener("abort", () => stream.abort());
  // The server sends something twice a second, so silence means that it is not there.
  /** @template T @param {Promise<T>} next */
  async function heard(next) {
    const timers = [
      setTimeout(() => report(signal, TROUBLES.late), LATE),
      setTimeout(() => stream.abort(), SILENCE),
    ];
    const result = await next.finally(() => timers.forEach(clearTimeout));
    report(signal);
    return result;
  }

  const response = await heard(
    fetch(new URL("api/train", ROOT), { ...requestWith(plan, {}), signal: stream.signal }),
  );
  if (!response.ok || !response.body) throw await Refusal.of(response);
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let unfinished = "";
  for (let chunk = await heard(reader.read()); !chunk.done; chunk = await heard(reader.read())) {
    const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) yield JSON.parse(line.slice("data: ".length));
  }
}

/**
 * A run is deterministic, so after a break it is simply asked for again.
 * @param {Plan} plan @param {AbortSignal} signal
 * @param {(status: string, run?: Run) => void} onNews
 * @returns {Promise<Run | string>} The finished run, or why there is none.
 */
export async function train(plan, signal, onNews) {
  try {
    while (!signal.aborted) {
      const outcome = await attempt(plan, signal, onNews).catch((error) =>
        error instanceof Refusal && (error.status < 500 || error.status === 507)
          ? error.message
          : null,
      );
      if (outcome) return outcome;
      if (signal.aborted) break;
      report(signal, TROUBLES.lost);
      onNews("The connection was lost. Starting again as soon as it is back…");
      await pause(1000);
    }
    return "Stopped, so no model was kept.";
  } finally {
    report(signal);
  }
}

/** @param {Plan} plan @param {AbortSignal} signal @param {(status: string, run?: Run) => void} onNews */
async function attempt(plan, signal, onNews) {
  /** @type {Run | undefined} */
  let run;
  for await (const event of events(plan, signal)) {
    if (signal.aborted) break;
    if (event.type === "failed") return event.message;
    if (event.type === "done") return run && { ...run, model: event.model };
    if (event.type === "waiting") {
      onNews(
        event.place
          ? `Others are training. You are number ${event.place} in the queue.`
          : "Someone is making this very run. You will see it as soon as it is made.",
      );
      continue;
    }
    run =
      event.type === "start"
        ? { plan, start: event, frames: [] }
        : run && { ...run, frames: [...run.frames, event] };
    if (!run) continue;
    const { shared, counts } = run.start;
    onNews(
      shared
        ? "Replaying a run that was already made with these settings…"
        : `Learning from ${count(counts.training)} pictures…`,
      run,
    );
    if (shared) await pause(REPLAY_PACE);
  }
  return null;
}

/** @param {Run} run */
export function summary({ start, frames }) {
  const score = `${share(frames[frames.length - 1].held_out)} right on ${count(start.counts.held_out)} held-out pictures`;
  return `Done: ${score} in the end.${start.shared ? " This run was already made, from the same settings." : ""}`;
}
