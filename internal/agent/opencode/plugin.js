// agenttui's plugin for OpenCode 1 and 2. `agenttui install` writes this file anew.
// It only ever replies to a request with a decision that the hook printed.
import { spawn, spawnSync } from "node:child_process";

const hook = null;

const LOOKUP_MS = 2000;
const REPORT_MS = 2000;
// A hook has reached the bridge, or given up, by then.
const OPENING_MS = 300;
const MAX_DEPTH = 16;
const AT_REST = ["start", "done", "failed", "interrupted", "end"];

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms).unref?.());

const hookArgs = () => ["hook", hook.agent, "--home", hook.home];

// `opencode run` exits the moment that its turn is over, before we could report it.
const reporters = new Set();
process.once("exit", () => reporters.forEach((reporter) => reporter.close()));

/** Starts the hook. `output` resolves to what it printed, and never rejects. */
function runHook(message, env) {
  const child = spawn(hook.binary, hookArgs(), { env, stdio: ["pipe", "pipe", "ignore"] });
  const output = new Promise((resolve) => {
    let printed = "";
    child.stdout?.setEncoding("utf8").on("data", (chunk) => (printed += chunk));
    child.on("error", () => resolve("")).on("close", () => resolve(printed));
  });
  child.stdin?.on("error", () => {}).end(JSON.stringify(message));
  return { output, stop: () => child.kill() };
}

/** Tells the hook what happens, in order, and never makes OpenCode wait. */
class Reporter {
  #sessions = new Map();
  #requests = new Map();
  #queue = Promise.resolve();
  #opening = Promise.resolve();
  /** The sessions that the bridge may believe to be in mid-turn, and the report on its way. */
  #midTurn = new Set();
  #sending;

  /** `host` is what differs between generations: generation, env, lookup, owns and reply. */
  constructor(host) {
    this.host = host;
    reporters.add(this);
  }

  prompted(id, text) {
    this.#report(id, { event: "prompt", text });
  }

  busy(id) {
    const session = this.#session(id);
    if (!session.busy) this.#report(id, { event: "working" });
    Object.assign(session, { busy: true, trouble: undefined });
  }

  said(id, text) {
    this.#session(id).text = text;
  }

  /** OpenCode 1 may recover from an error, so one counts only once the turn is over. */
  troubled(id, trouble) {
    const session = this.#session(id);
    if (session.busy) session.trouble = trouble;
    else this.finished(id, trouble);
  }

  idle(id) {
    const session = this.#session(id);
    if (session.busy) this.finished(id, session.trouble);
  }

  finished(id, trouble) {
    const session = this.#session(id);
    this.#report(id, trouble ?? { event: "done", text: session.text });
    Object.assign(session, { busy: false, text: undefined, trouble: undefined, calls: new Map() });
    for (const [request, held] of this.#requests) if (held.session === id) this.#release(request);
  }

  /** Its title or folder is looked up again when next needed. */
  changed(id) {
    const session = this.#sessions.get(id);
    if (session) session.stale = true;
  }

  deleted(id) {
    if (this.#sessions.get(id)?.started) this.finished(id, { event: "end" });
    this.#enqueue(() => this.#sessions.delete(id));
  }

  /** `describe` gives the tool and its input as they now stand, since a later plugin may replace them. */
  toolStarted(id, call, describe) {
    this.#session(id).calls.set(call, describe);
    this.#report(id, { event: "tool_start", call, ...describe() });
  }

  toolEnded(id, call, failed) {
    if (this.#session(id).calls.delete(call)) this.#report(id, { event: "tool_end", call, failed });
  }

  asked(request) {
    const { id, sessionID } = request;
    if (this.#requests.has(id)) return;
    const held = { session: sessionID };
    this.#requests.set(id, held);
    const source = request.tool ?? request.source;
    const call = this.#session(sessionID).calls.get(source?.callID ?? source?.id)?.();
    this.#enqueue(async () => {
      const message = await this.#address(sessionID, { event: "ask", call: id, ...call, request });
      if (!message || !this.#requests.has(id)) return;
      held.hook = runHook(message, this.host.env);
      this.#opening = Promise.race([held.hook.output, pause(OPENING_MS)]);
      held.hook.output
        .then((printed) => this.#decide(id, held, printed))
        .catch(() => this.#requests.has(id) && this.#report(sessionID, { event: "waiting" }));
    });
  }

  /** One rejection sweeps away the session's other requests, each with an event like this. */
  replied({ sessionID, requestID, reply }) {
    const held = this.#requests.get(requestID);
    if (held?.hook) this.#report(sessionID, { event: "answered", call: requestID, failed: reply === "reject", elsewhere: held.reply !== reply });
    this.#release(requestID);
  }

  /** Ends the sessions that would otherwise pass for orphans. Nothing is sent after it. */
  close() {
    if (!reporters.delete(this)) return;
    this.#sending?.stop();
    for (const session of this.#midTurn) {
      spawnSync(hook.binary, hookArgs(), { env: this.host.env, input: JSON.stringify({ event: "end", session }), timeout: REPORT_MS });
    }
    for (const held of this.#requests.values()) held.hook?.stop();
    this.#requests.clear();
  }

  async #decide(id, held, printed) {
    if (!printed || !this.#requests.has(id)) return;
    const { reply, message } = JSON.parse(printed);
    held.reply = reply;
    await this.host.reply(held.session, id, reply, message);
  }

  /** Stops a request's hook, once the bridge has been told why. */
  #release(id) {
    const held = this.#requests.get(id);
    this.#requests.delete(id);
    this.#enqueue(() => held?.hook?.stop());
  }

  #session(id) {
    if (!this.#sessions.has(id)) this.#sessions.set(id, { calls: new Map(), stale: true });
    return this.#sessions.get(id);
  }

  async #info(id) {
    const session = this.#session(id);
    if (session.stale) {
      const info = await Promise.race([this.host.lookup(id).catch(() => {}), pause(LOOKUP_MS)]);
      if (info) Object.assign(session, { info, stale: false });
    }
    return session.info;
  }

  /** Puts a message in the name of the session at the top, since a subagent has no row. */
  async #address(id, message) {
    const own = await this.#info(id);
    if (!own || !this.host.owns(own)) return undefined;
    let top = own;
    for (let depth = 0; top?.parentID && depth < MAX_DEPTH; depth++) top = await this.#info(top.parentID);
    if (!top) return undefined;

    const row = { generation: this.host.generation, session: top.id, cwd: top.directory, title: top.title };
    const session = this.#session(top.id);
    if (!session.started) await this.#send({ ...row, event: "start" });
    session.started = true;
    return { ...row, ...message, subagent: own === top ? undefined : { id, type: own.agent ?? own.title } };
  }

  #report(id, message) {
    this.#enqueue(async () => {
      const addressed = await this.#address(id, message);
      if (addressed) await this.#send(addressed);
    });
  }

  async #send(message) {
    await this.#opening;
    if (!reporters.has(this)) return;
    this.#midTurn.add(message.session);
    this.#sending = runHook(message, this.host.env);
    await Promise.race([this.#sending.output, pause(REPORT_MS)]);
    this.#sending.stop();
    if (AT_REST.includes(message.event) && !message.subagent) this.#midTurn.delete(message.session);
  }

  #enqueue(step) {
    this.#queue = this.#queue.then(step).catch(() => {});
  }
}

/** An error in a plugin's hook would fail the tool call that it is about. */
const harmless =
  (handler) =>
  async (...args) => {
    try {
      handler(...args);
    } catch {}
  };

/** OpenCode 1 calls this. */
async function server({ client }) {
  const reporter = new Reporter({
    generation: 1,
    env: process.env,
    lookup: async (id) => (await client.session.get({ path: { id } })).data,
    owns: () => true,
    // The client's own method for this cannot carry a message.
    reply: (_, requestID, reply, message) =>
      client._client.post({
        url: "/permission/{requestID}/reply",
        path: { requestID },
        headers: { "Content-Type": "application/json" },
        body: { reply, message },
        throwOnError: true,
      }),
  });
  const events = {
    "permission.asked": (request) => reporter.asked(request),
    "permission.replied": (answer) => reporter.replied(answer),
    "session.status": ({ sessionID, status }) => (status.type === "idle" ? reporter.idle(sessionID) : reporter.busy(sessionID)),
    "session.updated": ({ info }) => reporter.changed(info.id),
    "session.deleted": ({ info }) => reporter.deleted(info.id),
    "session.error": ({ sessionID, error }) => {
      const trouble = error.name === "MessageAbortedError" ? { event: "interrupted" } : { event: "failed", text: error.data?.message ?? error.name };
      if (sessionID) reporter.troubled(sessionID, trouble);
    },
    "message.part.updated": ({ part }) => {
      if (part.type === "text" && part.time?.end) reporter.said(part.sessionID, part.text);
      if (part.type === "tool" && ["completed", "error"].includes(part.state.status)) {
        reporter.toolEnded(part.sessionID, part.callID, part.state.status === "error");
      }
    },
  };
  return {
    dispose: harmless(() => reporter.close()),
    event: harmless(({ event }) => events[event.type]?.(event.properties)),
    "chat.message": harmless(({ sessionID }, { parts }) => {
      // Plugins post notes this way too. Those start no turn, so nothing would end one.
      const typed = parts.filter((part) => !part.synthetic && !part.ignored);
      if (typed.length > 0) reporter.prompted(sessionID, typed.find((part) => part.type === "text")?.text);
    }),
    "tool.execute.before": harmless(({ sessionID, callID, tool }, { args }) => reporter.toolStarted(sessionID, callID, () => ({ tool, input: args }))),
  };
}

/** OpenCode 2 calls this, once for each folder that its shared service has open. */
async function setup(ctx) {
  const reporter = new Reporter({
    generation: 2,
    // The service has the pane of whichever terminal started it.
    env: { ...process.env, TMUX: "", TMUX_PANE: "" },
    lookup: async (sessionID) => {
      const info = await ctx.session.get({ sessionID });
      return { ...info, directory: info.location.directory };
    },
    owns: (info) => info.directory === ctx.location.directory,
    // Releases differ in which of the two names they read, and drop the other.
    reply: (sessionID, requestID, reply, message) => ctx.permission.reply({ sessionID, requestID, decision: reply, reply, message }),
  });
  const events = {
    "permission.asked": (request) => reporter.asked(request),
    "permission.replied": (answer) => reporter.replied(answer),
    "session.execution.started": ({ sessionID }) => reporter.busy(sessionID),
    "session.execution.succeeded": ({ sessionID }) => reporter.finished(sessionID),
    "session.execution.interrupted": ({ sessionID }) => reporter.finished(sessionID, { event: "interrupted" }),
    "session.execution.failed": ({ sessionID, error }) => reporter.finished(sessionID, { event: "failed", text: error?.message }),
    "session.text.ended": ({ sessionID, text }) => reporter.said(sessionID, text),
    "session.renamed": ({ sessionID }) => reporter.changed(sessionID),
    "session.moved": ({ sessionID }) => reporter.changed(sessionID),
    "session.deleted": ({ sessionID }) => reporter.deleted(sessionID),
  };
  const dispatch = harmless((event) => events[event.type]?.(event.data));
  const unloading = new AbortController();
  (async () => {
    for await (const event of ctx.event.subscribe({ signal: unloading.signal })) dispatch(event);
  })().catch(() => {});

  await ctx.session.hook("prompt", harmless(({ sessionID, prompt }) => reporter.prompted(sessionID, prompt.text)));
  await ctx.tool.hook("execute.before", harmless((call) => reporter.toolStarted(call.sessionID, call.id, () => ({ tool: call.tool, input: call.input }))));
  await ctx.tool.hook("execute.after", harmless(({ sessionID, id, status }) => reporter.toolEnded(sessionID, id, status === "error")));
  return () => {
    unloading.abort();
    reporter.close();
  };
}

export default { id: "agenttui", server, setup };
