// Serves a card with the JavaScript SDK's handler on express, and prints the URL.
import { readFileSync } from "node:fs";
import express from "express";
import { agentCardHandler } from "sdk-current/server/express";

const card = JSON.parse(readFileSync(process.argv[2], "utf8"));
const server = express()
  .use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: async () => card }))
  .listen(0, "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`http://127.0.0.1:${port}`);
  });
