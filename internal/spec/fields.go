package spec

import "github.com/agentcard/agentcard/internal/jsondoc"

var (
	text     = &Type{Kind: jsondoc.String}
	boolean  = &Type{Kind: jsondoc.Bool}
	freeForm = &Type{Kind: jsondoc.Object}
	texts    = listOf(text)
)

// Card is the whole Agent Card. Fields stand in the order in which cards are written.
var Card = object("AgentCard",
	Field{Name: "name", Type: text, In: All, Required: All, Example: `"Recipe Agent"`,
		Help: "The agent's name, as people see it in lists."},
	Field{Name: "description", Type: text, In: All, Required: since(V020), Example: `"Finds recipes for the ingredients that you have."`,
		Help: "What the agent does and for whom. Calling agents read it to decide whether to look at the skills."},
	Field{Name: "supportedInterfaces", Type: listOf(Interface), In: V100, Required: V100, Counterpart: "url",
		Example: `[{"url": "https://agent.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`,
		Help:    "The endpoints at which the agent answers. Clients prefer the first that they can speak."},
	Field{Name: "url", Type: text, In: Legacy, Required: Legacy, Counterpart: "supportedInterfaces", Example: `"https://agent.example.com/a2a"`,
		Help: "The endpoint to which 0.x clients send requests. It is not the address of this card."},
	Field{Name: "preferredTransport", Type: text, In: V024 | V025 | V030, Default: JSONRPC, Values: Bindings, Counterpart: "supportedInterfaces", Example: `"JSONRPC"`,
		Help: "The binding that url speaks. The Go 0.3 SDK creates no client without it."},
	Field{Name: "additionalInterfaces", Type: listOf(LegacyInterface), In: V024 | V025 | V030, Counterpart: "supportedInterfaces",
		Help: "Further endpoints for 0.x clients, each with its binding."},
	Field{Name: "protocolVersion", Type: text, In: V025 | V030, Required: V025 | V030, Default: LegacyProtocol, Values: []string{LegacyProtocol, "0.2.6", "0.2.5"},
		Counterpart: "supportedInterfaces", Example: `"0.3.0"`,
		Help: "The version of A2A that url speaks. It moves independently of the agent's own version."},
	Field{Name: "version", Type: text, In: All, Required: All, Example: `"1.0.0"`,
		Help: "The agent's own version. Raise it whenever the card changes, so that caches and catalogs notice."},
	Field{Name: "provider", Type: Provider, In: All, Example: `{"organization": "Example Kitchens", "url": "https://example.com"}`,
		Help: "Who runs the agent."},
	Field{Name: "documentationUrl", Type: text, In: All, Optional: true, Help: "A page that documents the agent for people."},
	Field{Name: "iconUrl", Type: text, In: since(V022), Optional: true, Help: "An image that stands for the agent in lists."},
	Field{Name: "capabilities", Type: Capabilities, In: All, Required: All, Example: `{"streaming": false, "pushNotifications": false}`,
		Help: "The optional parts of the protocol that the server implements."},
	Field{Name: "supportsAuthenticatedExtendedCard", Type: boolean, In: since(V021) & Legacy, Counterpart: "capabilities",
		Help: "Whether callers who have authenticated can ask for a fuller card. In 1.0 this is capabilities.extendedAgentCard."},
	Field{Name: "authentication", Type: authentication, In: V010, Counterpart: "securitySchemes",
		Help: "How A2A 0.1 named its auth. No current client reads it: use securitySchemes."},
	Field{Name: "securitySchemes", Type: mapOf(Scheme), In: since(V020), Example: `{"bearer": {…}}`,
		Help: "The ways to authenticate, each under a name of your choice. Requirements say which of them callers need."},
	requirements, legacyRequirements(V02x|V030),
	Field{Name: "defaultInputModes", Type: texts, In: All, Required: since(V020), Values: MediaTypes, Example: `["text/plain"]`,
		Help: "The media types that every skill accepts, unless it lists its own."},
	Field{Name: "defaultOutputModes", Type: texts, In: All, Required: since(V020), Values: MediaTypes, Example: `["text/plain"]`,
		Help: "The media types in which every skill can answer, unless it lists its own."},
	Field{Name: "skills", Type: listOf(Skill), In: All, Required: All, Example: `[{"id": "…", "name": "…", "description": "…", "tags": ["…"]}]`,
		Help: "What the agent can be asked to do. Callers choose from this text alone."},
	Field{Name: "signatures", Type: listOf(Signature), In: since(V030),
		Help: "Detached JSON Web Signatures over the rest of the card. Any edit breaks them."},
)

// Interface is an endpoint in 1.0.
var Interface = object("AgentInterface",
	Field{Name: "url", Type: text, In: V100, Required: V100, Example: `"https://agent.example.com/a2a"`,
		Help: "Where requests go: an absolute https URL, or host:port for gRPC."},
	Field{Name: "protocolBinding", Type: text, In: V100, Required: V100, Values: Bindings, Example: `"JSONRPC"`,
		Help: "How requests travel: JSONRPC, HTTP+JSON, GRPC, or a URI that names a custom binding."},
	Field{Name: "protocolVersion", Type: text, In: V100, Required: V100, Values: []string{CurrentProtocol, "0.3"}, Example: `"1.0"`,
		Help: "The version of A2A that this endpoint speaks, as Major.Minor."},
	Field{Name: "tenant", Type: text, In: V100,
		Help: "A value that clients repeat in every request, for an endpoint that several agents share."},
)

// LegacyInterface is an additional endpoint in 0.x.
var LegacyInterface = object("LegacyAgentInterface",
	Field{Name: "url", Type: text, In: Legacy, Required: Legacy, Example: `"https://agent.example.com/a2a"`, Help: "Where requests go."},
	Field{Name: "transport", Type: text, In: Legacy, Required: Legacy, Values: Bindings, Example: `"JSONRPC"`,
		Help: "How requests travel: JSONRPC, HTTP+JSON or GRPC."},
)

// Provider says who runs the agent.
var Provider = object("AgentProvider",
	Field{Name: "organization", Type: text, In: All, Required: All, Example: `"Example Kitchens"`, Help: "The name of the company or team."},
	Field{Name: "url", Type: text, In: All, Required: since(V020), Example: `"https://example.com"`, Help: "The provider's website."},
)

// Capabilities are the optional parts of the protocol.
var Capabilities = object("AgentCapabilities",
	Field{Name: "streaming", Type: boolean, In: All, Optional: true,
		Help: "Promises that callers can receive a task's progress and results as a stream of events."},
	Field{Name: "pushNotifications", Type: boolean, In: All, Optional: true,
		Help: "Promises that the agent will call a caller's webhook when a task changes."},
	Field{Name: "stateTransitionHistory", Type: boolean, In: Legacy,
		Help: "Promises that a task keeps the list of states that it went through. 1.0 dropped it."},
	Field{Name: "extendedAgentCard", Type: boolean, In: V100, Optional: true,
		Help: "Promises a fuller card to callers who have authenticated."},
	Field{Name: "extensions", Type: listOf(Extension), In: since(V022), Help: "The protocol extensions that the agent understands."},
)

// Extension declares a protocol extension.
var Extension = object("AgentExtension",
	Field{Name: "uri", Type: text, In: All, Required: Legacy, Example: `"https://example.com/extensions/units/v1"`, Help: "The URI that identifies the extension."},
	Field{Name: "description", Type: text, In: All, Help: "How this agent uses the extension."},
	Field{Name: "required", Type: boolean, In: All, Help: "Whether the agent refuses callers that don't use the extension."},
	Field{Name: "params", Type: freeForm, In: All, Help: "Settings that the extension defines."},
)

// Skill is one thing that the agent can do.
var Skill = object("AgentSkill",
	Field{Name: "id", Type: text, In: All, Required: All, Example: `"find-recipe"`,
		Help: "A stable name for programs, unique in the card. Callers store it, so changing it breaks them."},
	Field{Name: "name", Type: text, In: All, Required: All, Example: `"Find a recipe"`, Help: "The skill's name, for people."},
	Field{Name: "description", Type: text, In: All, Required: since(V020), Example: `"Takes ingredients and returns recipes. Doesn't order food."`,
		Help: "What goes in, what comes out, and what the skill won't do."},
	Field{Name: "tags", Type: texts, In: All, Required: since(V020), Example: `["cooking", "search"]`, Help: "Two to four keywords by which callers filter."},
	Field{Name: "examples", Type: texts, In: All, Example: `["What can I cook with leeks?"]`, Help: "Real requests that this skill answers, as a caller would word them."},
	Field{Name: "inputModes", Type: texts, In: All, Values: MediaTypes, Example: `["text/plain"]`, Help: "The media types that this skill accepts, in place of the card's defaults."},
	Field{Name: "outputModes", Type: texts, In: All, Values: MediaTypes, Example: `["text/plain"]`, Help: "The media types in which this skill answers, in place of the card's defaults."},
	requirements, legacyRequirements(V030),
)

// Signature is one detached JWS.
var Signature = object("AgentCardSignature",
	Field{Name: "protected", Type: text, In: All, Required: All, Help: "The JWS header with the algorithm and key id, in base64url."},
	Field{Name: "signature", Type: text, In: All, Required: All, Help: "The signature itself, in base64url."},
	Field{Name: "header", Type: freeForm, In: All, Help: "JWS header values that the signature doesn't protect."},
)
