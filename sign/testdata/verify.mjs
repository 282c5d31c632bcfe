// Asks the JavaScript SDK about signed cards. Reads {jwks, cards} on standard input, and prints
// for each card whether it is accepted as parsed JSON, and as the SDK's resolver returns it.
import { createPublicKey } from "node:crypto";
import { json } from "node:stream/consumers";
import { verifyAgentCardSignature } from "sdk-current";
import { DefaultAgentCardResolver } from "sdk-current/client";

console.debug = () => {};
const job = /** @type {{jwks: import("node:crypto").JsonWebKey[], cards: string[]}} */ (await json(process.stdin));
const verify = verifyAgentCardSignature(async (kid) =>
  createPublicKey({ key: job.jwks.find((key) => key.kid === kid) ?? {}, format: "jwk" }),
);

/** @param {() => Promise<import("sdk-current").AgentCard>} load */
async function accepts(load) {
  try {
    await verify(await load());
    return true;
  } catch {
    return false;
  }
}

const verdicts = [];
for (const text of job.cards) {
  const resolver = new DefaultAgentCardResolver({ fetchImpl: async () => new Response(text) });
  verdicts.push({
    parsed: await accepts(async () => JSON.parse(text)),
    resolved: await accepts(() => resolver.resolve("https://agent.example.com")),
  });
}
process.stdout.write(JSON.stringify(verdicts));
