package spec

const requirementsHelp = "What a caller must present. The entries are alternatives; the schemes within one are all needed; an empty one allows anonymous calls."

var requirements = Field{Name: "securityRequirements", Type: listOf(Requirement), In: V100, Counterpart: "security",
	Example: `[{"schemes": {"bearer": {"list": []}}}]`, Help: requirementsHelp}

func legacyRequirements(in Versions) Field {
	return Field{Name: "security", Type: listOf(LegacyRequirement), In: in, Counterpart: "securityRequirements",
		Example: `[{"bearer": []}]`, Help: requirementsHelp}
}

// Requirement is one way to satisfy the agent in 1.0.
var Requirement = object("SecurityRequirement",
	Field{Name: "schemes", Type: mapOf(Scopes), In: V100, Help: "The schemes that are needed together, by their names in securitySchemes."},
)

// Scopes is what a 1.0 requirement asks of one scheme.
var Scopes = object("StringList", Field{Name: "list", Type: texts, In: V100, Help: "The scopes that the token must carry."})

// LegacyRequirement maps scheme names to scopes in 0.x.
var LegacyRequirement = mapOf(texts)

var authentication = object("AgentAuthentication",
	Field{Name: "schemes", Type: texts, In: V010, Required: V010, Example: `["Bearer"]`, Help: "The names of the schemes, such as Bearer."},
	Field{Name: "credentials", Type: text, In: V010, Help: "A hint on how to get credentials. Never the secret itself."},
)

// Scheme is a security scheme whose kind is not known. [Type.For] gives the fields of a particular one.
var Scheme = oneOf("SecurityScheme",
	Field{Name: "type", Type: text, In: Legacy, Required: Legacy, Values: []string{"apiKey", "http", "oauth2", "openIdConnect", "mutualTLS"}, Closed: Legacy,
		Example: `"http"`, Help: "The kind of scheme, for 0.x clients."},
	Field{Name: "apiKeySecurityScheme", Type: apiKey, In: V100, Help: "A fixed key, sent in a header, a cookie or the query."},
	Field{Name: "httpAuthSecurityScheme", Type: httpAuth, In: V100, Help: "The Authorization header, with a scheme such as Bearer or Basic."},
	Field{Name: "oauth2SecurityScheme", Type: oauth2, In: V100, Help: "An OAuth 2.0 access token."},
	Field{Name: "openIdConnectSecurityScheme", Type: openID, In: V100, Help: "A token from an OpenID Connect provider."},
	Field{Name: "mtlsSecurityScheme", Type: mutualTLS, In: V100, Help: "A client certificate."},
)

// SchemeKinds lists the kinds of security scheme.
var SchemeKinds = []SchemeKind{
	schemeKind("apiKey", "apiKeySecurityScheme", since(V020), apiKey),
	schemeKind("http", "httpAuthSecurityScheme", since(V020), httpAuth),
	schemeKind("oauth2", "oauth2SecurityScheme", since(V020), oauth2),
	schemeKind("openIdConnect", "openIdConnectSecurityScheme", since(V020), openID),
	schemeKind("mutualTLS", "mtlsSecurityScheme", since(V030), mutualTLS),
}

// KeyLocations lists where an API key can travel.
var KeyLocations = []string{"header", "cookie", "query"}

const keyLocationHelp = "Where the key travels. Prefer header: a query string ends up in logs."

var schemeDescription = Field{Name: "description", Type: text, In: All, Help: "How a caller gets this credential."}

var apiKey = object("APIKeySecurityScheme", schemeDescription,
	Field{Name: "in", Type: text, In: Legacy, Required: Legacy, Values: KeyLocations, Closed: Legacy, Counterpart: "location", Example: `"header"`, Help: keyLocationHelp},
	Field{Name: "location", Type: text, In: V100, Required: V100, Values: KeyLocations, Counterpart: "in", Example: `"header"`, Help: keyLocationHelp},
	Field{Name: "name", Type: text, In: All, Required: All, Example: `"X-API-Key"`, Help: "The name of the header, cookie or parameter. Never the key itself."},
)

var httpAuth = object("HTTPAuthSecurityScheme", schemeDescription,
	Field{Name: "scheme", Type: text, In: All, Required: All, Values: []string{"Bearer", "Basic"}, Example: `"Bearer"`, Help: "The first word of the Authorization header."},
	Field{Name: "bearerFormat", Type: text, In: All, Values: []string{"JWT"}, Help: "A hint on what a bearer token looks like."},
)

var oauth2 = object("OAuth2SecurityScheme", schemeDescription,
	Field{Name: "flows", Type: Flows, In: All, Required: All, Example: `{"clientCredentials": {"tokenUrl": "https://auth.example.com/token", "scopes": {}}}`,
		Help: "How a caller gets a token. 1.0 takes one flow a scheme."},
	Field{Name: "oauth2MetadataUrl", Type: text, In: since(V030), Help: "The authorization server's RFC 8414 metadata."},
)

var openID = object("OpenIdConnectSecurityScheme", schemeDescription,
	Field{Name: "openIdConnectUrl", Type: text, In: All, Required: All, Example: `"https://auth.example.com/.well-known/openid-configuration"`,
		Help: "The provider's discovery document."},
)

var mutualTLS = object("MutualTlsSecurityScheme", schemeDescription)

// Flows are the ways to get an OAuth token.
var Flows = oneOf("OAuthFlows",
	Field{Name: "authorizationCode", In: All, Help: "A person signs in through a browser, and the caller acts for them.",
		Type: object("AuthorizationCodeOAuthFlow", authorizationURL(All), tokenURL(All), refreshURL, scopes(All),
			Field{Name: "pkceRequired", Type: boolean, In: V100, Help: "Whether the server insists on PKCE."})},
	Field{Name: "clientCredentials", In: All, Help: "The caller signs in as itself, with its own id and secret.",
		Type: object("ClientCredentialsOAuthFlow", tokenURL(All), refreshURL, scopes(All))},
	Field{Name: "deviceCode", In: V100, Help: "A person approves on another device, for callers without a browser.",
		Type: object("DeviceCodeOAuthFlow",
			Field{Name: "deviceAuthorizationUrl", Type: text, In: All, Required: All, Example: `"https://auth.example.com/device"`, Help: "Where the caller asks for a code."},
			tokenURL(All), refreshURL, scopes(All))},
	Field{Name: "implicit", In: All, Help: "A token straight from the browser. Deprecated: use authorizationCode.",
		Type: object("ImplicitOAuthFlow", authorizationURL(Legacy), refreshURL, scopes(Legacy))},
	Field{Name: "password", In: All, Help: "The caller sends a person's password. Deprecated: use authorizationCode or deviceCode.",
		Type: object("PasswordOAuthFlow", tokenURL(Legacy), refreshURL, scopes(Legacy))},
)

var refreshURL = Field{Name: "refreshUrl", Type: text, In: All, Help: "Where a token is renewed, if not at the token URL."}

func authorizationURL(required Versions) Field {
	return Field{Name: "authorizationUrl", Type: text, In: All, Required: required, Example: `"https://auth.example.com/authorize"`, Help: "Where the person signs in."}
}

func tokenURL(required Versions) Field {
	return Field{Name: "tokenUrl", Type: text, In: All, Required: required, Example: `"https://auth.example.com/token"`, Help: "Where the caller gets its token."}
}

func scopes(required Versions) Field {
	return Field{Name: "scopes", Type: mapOf(text), In: All, Required: required, Example: `{"read": "Read recipes"}`, Help: "The scopes that can be granted, each with a line on what it allows."}
}
