// Reads a JSON list of card texts, and prints what each JavaScript SDK makes of each. Nothing is fetched.
import { json } from "node:stream/consumers";
import * as current from "sdk-current/client";
import * as legacy from "sdk-legacy/client";

const strings = (list) => (Array.isArray(list) ? list.filter((item) => typeof item === "string") : []);
const each = (list, schemesOf, scopesOf) =>
  (Array.isArray(list) ? list : []).map((requirement) =>
    Object.fromEntries(Object.entries(schemesOf(requirement) ?? {}).map(([name, v]) => [name, strings(scopesOf(v))])),
  );

async function outcome(sdk, text, read) {
  try {
    const cardResolver = new sdk.DefaultAgentCardResolver({ fetchImpl: async () => new Response(text) });
    const factory = new sdk.ClientFactory({ ...sdk.ClientFactoryOptions.default, cardResolver });
    await factory.createFromUrl("http://localhost/");
    return read(await cardResolver.resolve("http://localhost/"));
  } catch {
    return { created: false };
  }
}

const readCurrent = (card) => ({
  created: true,
  requirements: each(
    card.securityRequirements,
    (requirement) => requirement?.schemes,
    (scopes) => scopes?.list,
  ),
});
const readLegacy = (card) => ({
  created: Boolean(card.url),
  requirements: each(
    card.security,
    (requirement) => requirement,
    (scopes) => scopes,
  ),
});

const outcomes = [];
for (const text of await json(process.stdin)) {
  outcomes.push([await outcome(current, text, readCurrent), await outcome(legacy, text, readLegacy)]);
}
process.stdout.write(JSON.stringify(outcomes));
