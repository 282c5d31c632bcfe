// Serves agents built on the JavaScript SDKs at /GENERATION/CAPABILITIES/BINDING, and prints its URL.
// /executions counts the calls of any executor.
import express from "express";
import * as current from "sdk-current/server";
import * as currentExpress from "sdk-current/server/express";
import * as legacy from "sdk-legacy/server";
import * as legacyExpress from "sdk-legacy/server/express";

let executions = 0;
const count = async () => {
  executions++;
};
const executor = { execute: count, cancelTask: count };

const app = express();
app.get("/executions", (_, response) => response.json(executions));
for (const [generation, sdk, handlers] of [
  ["1.0", current, currentExpress],
  ["0.3", legacy, legacyExpress],
]) {
  for (const on of [true, false]) {
    const card = {
      name: "Tides",
      supportedInterfaces: ["JSONRPC", "HTTP+JSON"].map((protocolBinding) => ({
        protocolBinding,
        protocolVersion: generation,
      })),
      capabilities: { streaming: on, pushNotifications: on, extendedAgentCard: on },
      supportsAuthenticatedExtendedCard: on,
      skills: [],
    };
    const requestHandler = new sdk.DefaultRequestHandler(
      card,
      new sdk.InMemoryTaskStore(),
      executor,
      undefined,
      undefined,
      undefined,
      card,
    );
    const options = { requestHandler, userBuilder: handlers.UserBuilder.noAuthentication };
    app.use(`/${generation}/${on}/rpc`, handlers.jsonRpcHandler(options));
    app.use(`/${generation}/${on}/rest`, handlers.restHandler(options));
  }
}
const server = app.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
