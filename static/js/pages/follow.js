// Keeps one part of a page in step with the server. A reply is shown only with the question that it
// answers, and until then what is old looks old.

/** @import { Options } from "../connection.js" */
import { Abandoned, pause } from "../connection.js";
import { toast } from "../views/notices.js";

/** In place of a question: there will be one, once something else has arrived. */
export const PENDING = Symbol();
const MOMENT = 120; // milliseconds for which an answer may trail the pen and still look fresh

/**
 * For a costly question that is asked together with the answer, and must not hold that up.
 * @template Question, Reply
 * @param {(question: Question, options: Options) => Promise<Reply>} ask
 * @returns {typeof ask}
 */
export const afterTheAnswer = (ask) => async (question, options) => {
  await pause(MOMENT);
  return ask(question, options);
};

/**
 * One request is in flight at a time, and then the newest question is sent.
 * @template Question, Reply
 * @param {object} part
 * @param {() => Question | null | typeof PENDING} part.question Null if there is nothing to ask.
 * @param {(question: Question, options: Options) => Promise<Reply>} part.ask
 * @param {(reply: Reply, question: Question) => void} part.show
 * @param {() => void} [part.clear] When there is nothing to ask.
 * @param {(error: Error, question: Question) => void} [part.refused]
 * @param {(old: Question, now: Question) => boolean} [part.grewInto] Whether a reply to the old
 *   question is still worth showing, as one about the start of a stroke is.
 * @param {string} [part.dims] The elements that show the reply.
 * @returns {() => void} To call whenever the question may have changed.
 */
export function follow({ question, ask, show, clear, refused, grewInto, dims }) {
  /** @typedef {{ question: Question, key: string, since: number }} Asking */
  let [wanted, settled, inFlight] = /** @type {(Asking | null)[]} */ ([null, null, null]);
  let [timer, isDim] = [0, false];

  /** @param {boolean} isOld */
  function dim(isOld) {
    clearTimeout(timer);
    timer = 0;
    if (!dims || isOld === isDim) return;
    isDim = isOld;
    for (const each of document.querySelectorAll(dims)) each.setAttribute("aria-busy", `${isOld}`);
  }

  /** @param {Asking} old */
  const hasGrown = (old) => Boolean(wanted && grewInto?.(old.question, wanted.question));

  function markAge() {
    if (!settled || !hasGrown(settled)) dim(true);
    else timer ||= setTimeout(() => dim(true), MOMENT);
  }

  /** @param {Asking} asking */
  async function send(asking) {
    inFlight = asking;
    const isWanted = () => wanted?.key === asking.key;
    const outcome = await ask(asking.question, { isWanted }).then(
      (reply) => ({ reply }),
      (/** @type {Error} */ error) => error,
    );
    inFlight = null;
    const isReply = !(outcome instanceof Error);
    const counts = isWanted() ? !(outcome instanceof Abandoned) : isReply && hasGrown(asking);
    if (counts) {
      settled = asking;
      if (isWanted() || performance.now() - asking.since < MOMENT) dim(false);
    }
    // The next question goes out first, so that the server works while this reply is drawn.
    proceed();
    if (!counts) return;
    if (!(outcome instanceof Error)) show(outcome.reply, asking.question);
    else if (refused) refused(outcome, asking.question);
    else {
      clear?.();
      toast(outcome.message, "problem");
    }
  }

  function proceed() {
    if (!wanted) return;
    if (wanted.key === settled?.key) return dim(false);
    markAge();
    if (!inFlight) send(wanted);
  }

  return function refresh() {
    const now = question();
    if (now === null || now === PENDING) {
      wanted = null;
      dim(now === PENDING);
      if (now === PENDING) return;
      settled = null;
      return clear?.();
    }
    const key = JSON.stringify(now);
    if (key !== wanted?.key) wanted = { question: now, key, since: performance.now() };
    proceed();
  };
}
