// Resolves a card with one JavaScript SDK, creates a client, and prints what the SDK saw as JSON.
// Usage: node resolve.js js-1.0|js-0.3 BASE_URL
import { createPublicKey } from "node:crypto";

/**
 * @typedef {object} View
 * @property {string} endpoint Where the client sends a call.
 * @property {Record<string, string>} schemes
 * @property {Record<string, string[]>[]} requirements
 * @property {boolean} [verified]
 */

/**
 * @template T, U
 * @param {Record<string, T> | undefined} object
 * @param {(value: T) => U} change
 */
function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object ?? {}).map(([key, value]) => [key, change(value)]));
}

/**
 * Stands in for the network, so that a call only tells where it would have gone.
 * @type {typeof fetch}
 */
const fetchImpl = (url) => Promise.reject(new Error(String(url)));

/** @param {Promise<unknown>} call */
const destination = (call) => call.then(String, (/** @type {Error} */ error) => error.message);

/**
 * @param {string} base
 * @returns {Promise<View>}
 */
async function current(base) {
  const { verifyAgentCardSignature } = await import("sdk-current");
  const sdk = await import("sdk-current/client");
  const card = await new sdk.DefaultAgentCardResolver().resolve(base);
  const client = await new sdk.ClientFactory({
    transports: [new sdk.JsonRpcTransportFactory({ fetchImpl })],
  }).createFromUrl(base);
  const verify = verifyAgentCardSignature(async () => {
    const jwks = await (await fetch(new URL("/.well-known/jwks.json", base))).json();
    return createPublicKey({ key: jwks.keys[0], format: "jwk" });
  });
  return {
    endpoint: await destination(client.getTask({ id: "task", tenant: "" })),
    schemes: mapValues(card.securitySchemes, ({ scheme }) => {
      if (scheme?.$case === "httpAuthSecurityScheme") return scheme.value.scheme;
      const flow = scheme?.$case === "oauth2SecurityScheme" ? scheme.value.flows?.flow : undefined;
      return flow?.$case === "clientCredentials" ? flow.value.tokenUrl : "untyped";
    }),
    requirements: (card.securityRequirements ?? []).map((r) => mapValues(r.schemes, (scopes) => scopes.list ?? [])),
    verified: await verify(card).then(
      () => true,
      () => false,
    ),
  };
}

/**
 * @param {string} base
 * @returns {Promise<View>}
 */
async function legacy(base) {
  const sdk = await import("sdk-legacy/client");
  const card = await new sdk.DefaultAgentCardResolver().resolve(base);
  const client = await new sdk.ClientFactory({
    transports: [new sdk.JsonRpcTransportFactory({ fetchImpl })],
  }).createFromUrl(base);
  return {
    endpoint: await destination(client.getTask({ id: "task" })),
    schemes: mapValues(card.securitySchemes, (scheme) => {
      if (scheme.type === "http") return scheme.scheme;
      return (scheme.type === "oauth2" && scheme.flows.clientCredentials?.tokenUrl) || "untyped";
    }),
    requirements: card.security ?? [],
  };
}

const [name, base] = process.argv.slice(2);
console.debug = () => {}; // the SDK logs each signature that it rejects
console.log(JSON.stringify(await (name === "js-1.0" ? current : legacy)(base)));
