// agenttui's plugin for OpenCode 1 and 2. `agenttui install` writes this file anew.
// It only ever replies to a request with a decision that the hook printed.
import { spawn, spawnSync } from "node:child_process";

const hook = null;

const LOOKUP_MS = 2000;
const REPORT_MS = 2000;
// A hook has reached the bridge, or given up, by then.
const OPENING_MS = 300;
const MAX_DEPTH = 16;
const MAX_UNKNOWN = 64;
const AT_REST = ["start", "done", "failed", "interrupted", "end"];
// The adapter shows a call to one of these as a question.
const ASKING_TOOLS = ["question", "plan_exit"];
// What a message can hold besides tool calls.
const PARTS = ["text", "reasoning", "file", "agent", "subtask", "step-start", "step-finish", "snapshot", "patch", "retry", "compaction"];

// Events that say nothing that a row needs. A name also stands for all that begin with it and a dot.
const IGNORED = `
  agent catalog command config credential file filesystem form global ide installation integration location lsp mcp model models-dev
  plugin project provider pty reference server shell skill todo tui vcs websearch workspace worktree
  message.updated message.removed message.part.delta message.part.removed permission.v2 question.v2
  session.agent session.compacted session.compaction session.diff session.forked session.idle session.inbox session.input
  session.instructions session.metadata session.model session.next session.reasoning session.revert session.shell session.skill
  session.status session.step session.synthetic session.text session.tool session.usage session.viewed`
  .trim()
  .split(/\s+/);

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
  /** These go with the next report, so that no event of OpenCode's costs a process for being unknown. */
  #unknown = new Set();
  #version;

  /** `host` is what differs between generations: generation, env, lookup, owns and reply. */
  constructor(host) {
    this.host = host;
    reporters.add(this);
  }

  unknown(name) {
    if (this.#unknown.size < MAX_UNKNOWN) this.#unknown.add(name);
  }

  /** A session keeps the version that created it, so only a new one gives the version that runs. */
  created(version) {
    this.#version = version;
  }

  prompted(id, text) {
    this.#report(id, { event: "prompt", text });
  }

  busy(id) {
    const session = this.#session(id);
    if (!session.busy || session.retrying) this.#report(id, { event: "working" });
    Object.assign(session, { busy: true, retrying: false, trouble: undefined });
  }

  retrying(id, text) {
    this.#report(id, { event: "retry", text });
    Object.assign(this.#session(id), { busy: true, retrying: true });
  }

  retried(id) {
    if (this.#session(id).retrying) this.busy(id);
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
    Object.assign(session, { busy: false, retrying: false, text: undefined, trouble: undefined, calls: new Map(), questions: new Map() });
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
    const { calls } = this.#session(id);
    const described = describe();
    // An MCP tool is named server_tool.
    if (!calls.has(call)) this.#report(id, { event: "tool_start", call, ...described, own: !String(described.tool).includes("_") });
    calls.set(call, describe);
  }

  /** Some calls pass no plugin's hook, such as a command that the person runs with "!". */
  toolRunning(id, call, tool, input) {
    const session = this.#session(id);
    if (session.busy && !session.calls.has(call)) this.toolStarted(id, call, () => ({ tool, input }));
  }

  toolEnded(id, call, failed) {
    if (this.#session(id).calls.delete(call)) this.#report(id, { event: "tool_end", call, failed });
  }

  /** Any tool can put questions. Those of a call that does not show them become a call of their own. */
  questioned({ id, sessionID, questions, tool }) {
    const session = this.#session(sessionID);
    const shown = ASKING_TOOLS.includes(session.calls.get(tool?.callID)?.().tool);
    session.questions.set(id, shown ? tool.callID : id);
    if (!shown) this.toolStarted(sessionID, id, () => ({ tool: "question", input: { questions } }));
  }

  questionEnded({ sessionID, requestID }, dismissed) {
    this.toolEnded(sessionID, this.#session(sessionID).questions.get(requestID), dismissed);
  }

  asked(request) {
    const { id, sessionID } = request;
    if (typeof id !== "string") throw new TypeError("a request with no id cannot be answered");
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
    const known = ["once", "always", "reject"].includes(reply);
    if (!known) this.unknown(`permission.replied reply=${word(reply)}`);
    // A reply that is not known ends the request, and says neither that the tool ran nor who answered.
    const ending = { failed: !known || reply === "reject", elsewhere: known && held?.reply !== reply };
    if (held?.hook) this.#report(sessionID, { event: "answered", call: requestID, ...ending });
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
    if (!this.#sessions.has(id)) this.#sessions.set(id, { calls: new Map(), questions: new Map(), stale: true });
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
    this.#sending = runHook({ ...message, version: this.#version, unknown: [...this.#unknown] }, this.host.env);
    this.#unknown.clear();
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

/** A value that is not known is named in `doctor`, where nothing but a keyword belongs. */
const word = (value) => (typeof value === "string" && /^[\w.-]{1,60}$/.test(value) ? value : "(no name)");

/** The most telling words that an error has, in the form of either generation. */
const causeOf = (error) => [error?.data?.message, error?.message, error?.data?.responseBody, error?.name, error].find((text) => text && typeof text === "string");

/** Passes an event's fields to its handler, and notes an event that has none or cannot be read. */
const dispatcher = (reporter, handlers) => (event) => {
  const type = word(event?.type);
  if (!Object.hasOwn(handlers, type)) {
    if (!IGNORED.some((name) => type === name || type.startsWith(`${name}.`))) reporter.unknown(type);
    return;
  }
  try {
    const fields = event.properties ?? event.data;
    const sessionID = fields.sessionID ?? fields.part?.sessionID ?? fields.info?.id;
    if (typeof sessionID === "string") handlers[type]({ ...fields, sessionID });
    else if (type !== "session.error") throw new TypeError("it names no session"); // an error can be a plugin's, and no session's
  } catch {
    reporter.unknown(`${type} (of another shape)`);
  }
};

const sharedHandlers = (reporter) => ({
  "permission.asked": (request) => reporter.asked(request),
  "permission.replied": (answer) => reporter.replied(answer),
  "question.asked": (request) => reporter.questioned(request),
  "question.replied": (answer) => reporter.questionEnded(answer, false),
  "question.rejected": (answer) => reporter.questionEnded(answer, true),
  "session.created": ({ info, version }) => reporter.created(info?.version ?? version),
  "session.deleted": ({ sessionID }) => reporter.deleted(sessionID),
});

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
  const toolChanged = (sessionID, { callID, tool, state: { status, input } }) => {
    if (status === "running") reporter.toolRunning(sessionID, callID, tool, input);
    else if (status === "completed" || status === "error") reporter.toolEnded(sessionID, callID, status === "error");
    else if (status !== "pending") reporter.unknown(`message.part.updated status=${word(status)}`);
  };
  const dispatch = dispatcher(reporter, {
    ...sharedHandlers(reporter),
    "session.status": ({ sessionID, status }) => {
      if (status.type === "idle") reporter.idle(sessionID);
      else if (status.type === "busy") reporter.busy(sessionID);
      else if (status.type === "retry") reporter.retrying(sessionID, causeOf(status));
      else reporter.unknown(`session.status type=${word(status.type)}`);
    },
    "session.idle": ({ sessionID }) => reporter.idle(sessionID),
    "session.updated": ({ sessionID }) => reporter.changed(sessionID),
    "session.error": ({ sessionID, error }) =>
      reporter.troubled(sessionID, error?.name === "MessageAbortedError" ? { event: "interrupted" } : { event: "failed", text: causeOf(error) }),
    "message.part.updated": ({ sessionID, part }) => {
      if (part.type === "tool") toolChanged(sessionID, part);
      else if (!PARTS.includes(part.type)) reporter.unknown(`message.part.updated type=${word(part.type)}`);
      else if (part.type === "text" && part.time?.end && !part.synthetic && !part.ignored) reporter.said(sessionID, part.text);
    },
  });
  return {
    dispose: harmless(() => reporter.close()),
    event: harmless(({ event }) => dispatch(event)),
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
  const dispatch = dispatcher(reporter, {
    ...sharedHandlers(reporter),
    "permission.v2.asked": (request) => reporter.asked(request),
    "permission.v2.replied": (answer) => reporter.replied(answer),
    "session.execution.started": ({ sessionID }) => reporter.busy(sessionID),
    "session.execution.succeeded": ({ sessionID }) => reporter.finished(sessionID),
    "session.execution.interrupted": ({ sessionID }) => reporter.finished(sessionID, { event: "interrupted" }),
    "session.execution.failed": ({ sessionID, error }) => reporter.finished(sessionID, { event: "failed", text: causeOf(error) }),
    "session.retry.scheduled": ({ sessionID, error }) => reporter.retrying(sessionID, causeOf(error)),
    "session.step.started": ({ sessionID }) => reporter.retried(sessionID),
    "session.text.ended": ({ sessionID, text }) => reporter.said(sessionID, text),
    "session.renamed": ({ sessionID }) => reporter.changed(sessionID),
    "session.moved": ({ sessionID }) => reporter.changed(sessionID),
  });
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
