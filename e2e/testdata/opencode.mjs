// A stand-in for the part of OpenCode that a plugin sees: opencode GENERATION ORDERS.
// It carries out the orders, one JSON array a line, and prints what becomes of each tool call.
import { EventEmitter, on } from "node:events";
import { openSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const first = process.argv[2] === "1";
const directory = process.cwd();
const plugin = (await import(pathToFileURL(`${process.env.HOME}/.config/opencode/plugins/agenttui.js`))).default;

const sessions = { main: { id: "main", title: "Ship the release" }, child: { id: "child", parentID: "main", agent: "explore" } };
const pending = new Map();
const bus = new EventEmitter();
const hooks = {};
let refusesReplies = false;

const publish = (type, data) => bus.emit("event", first ? { type, properties: data } : { type, data });

function settle(request, reply, message) {
  pending.delete(request.id);
  publish("permission.replied", { sessionID: request.sessionID, requestID: request.id, reply });
  console.log([request.command, reply, message].filter(Boolean).join(" | "));
  const status = reply === "reject" ? "error" : "completed";
  if (first) publish("message.part.updated", { part: { type: "tool", sessionID: request.sessionID, callID: request.call, state: { status } } });
  else hooks["execute.after"]({ sessionID: request.sessionID, id: request.call, status });
}

function answer(id, reply, message) {
  const request = pending.get(id);
  if (refusesReplies || !request || !["once", "always", "reject"].includes(reply)) throw new Error("refused");
  settle(request, reply, message);
  for (const other of pending.values()) if (reply === "reject" && other.sessionID === request.sessionID) settle(other, "reject");
}

if (first) {
  const post = async ({ url, path, body }) => url === "/permission/{requestID}/reply" && answer(path.requestID, body.reply, body.message);
  const get = async ({ path }) => ({ data: sessions[path.id] && { ...sessions[path.id], directory } });
  Object.assign(hooks, await plugin.server({ directory, client: { _client: { post }, session: { get } } }));
  bus.on("event", (event) => hooks.event({ event }));
} else {
  // The service loads the plugin for each folder, and the last one here is the sessions' own.
  for (const location of [{ directory: "/elsewhere" }, { directory }]) {
    const hook = async (name, callback) => (hooks[name] = callback);
    const reply = async ({ requestID, decision, message }) => answer(requestID, decision, message);
    const subscribe = async function* ({ signal }) {
      for await (const [event] of on(bus, "event", { signal })) yield event;
    };
    const get = async ({ sessionID }) => ({ ...sessions[sessionID], location: { directory } });
    await plugin.setup({ location, event: { subscribe }, session: { get, hook }, tool: { hook }, permission: { reply } });
  }
}

const orders = {
  async prompt(sessionID, text) {
    await (first ? hooks["chat.message"]({ sessionID }, { parts: [{ type: "text", text }] }) : hooks.prompt({ sessionID, prompt: { text } }));
    publish(first ? "session.status" : "session.execution.started", { sessionID, status: { type: "busy" } });
  },
  note: (sessionID, text) => hooks["chat.message"]?.({ sessionID }, { parts: [{ type: "text", text, ignored: true }] }),
  async ask(sessionID, command) {
    const [id, call, input, always] = [`per_${command}`, `call_${command}`, { command }, [`${command.split(" ")[0]} *`]];
    pending.set(id, { id, sessionID, call, command });
    if (first) {
      await hooks["tool.execute.before"]({ sessionID, callID: call, tool: "bash" }, { args: input });
      publish("permission.asked", { id, sessionID, permission: "bash", patterns: [command], always, metadata: {}, tool: { callID: call } });
    } else {
      const event = { sessionID, id: call, tool: "bash", input: { command: "what the model wrote" } };
      await hooks["execute.before"](event);
      event.input = input; // as a later plugin may
      publish("permission.asked", { id, sessionID, action: "bash", resources: [command], save: always, source: { type: "tool", id: call } });
    }
  },
  replay(recorded) {
    const event = JSON.parse(recorded);
    const { id, sessionID, metadata, tool, info } = event?.properties ?? event?.data ?? {};
    if (event?.type === "permission.asked") pending.set(id, { id, sessionID, call: tool?.callID, command: metadata?.command });
    if (event?.type === "session.created") sessions[sessionID] = info;
    if (event?.type === "session.deleted") delete sessions[sessionID];
    bus.emit("event", event);
  },
  call(sessionID, id, tool, json) {
    const input = JSON.parse(json);
    return first ? hooks["tool.execute.before"]({ sessionID, callID: id, tool }, { args: input }) : hooks["execute.before"]({ sessionID, id, tool, input });
  },
  press: (command, reply) => answer(`per_${command}`, reply),
  refuse: () => (refusesReplies = true),
  finish(sessionID, text) {
    publish(first ? "message.part.updated" : "session.text.ended", { sessionID, text, part: { type: "text", sessionID, text, time: { end: 1 } } });
    publish(first ? "session.status" : "session.execution.succeeded", { sessionID, status: { type: "idle" } });
  },
  stop(sessionID, message) {
    pending.clear();
    if (!first) return publish(message ? "session.execution.failed" : "session.execution.interrupted", { sessionID, error: { message } });
    publish("session.error", { sessionID, error: { name: message ? "APIError" : "MessageAbortedError", data: { message } } });
    publish("session.status", { sessionID, status: { type: "idle" } });
  },
  exit(sessionID) {
    orders.finish(sessionID, "Bye.");
    process.exit(0);
  },
  delete: (sessionID) => publish("session.deleted", { sessionID, info: sessions[sessionID] }),
};

for await (const line of createInterface({ input: new Socket({ fd: openSync(process.argv[3]), writable: false }) })) {
  const [order, ...args] = JSON.parse(line);
  await orders[order](...args);
}
