package discover

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Redact makes an address fit for output: the user and the password are left out, and the value
// of a parameter that is named like a credential is starred out. The address need not be valid.
func Redact(address string) string {
	scheme, rest := cutScheme(address)
	authority := len(rest)
	if _, err := url.Parse("//" + rest); err == nil { // or else a "/" may be part of the password
		authority = strings.IndexAny(rest+"/", "/?#")
	}
	rest = rest[strings.LastIndex(rest[:authority], "@")+1:]
	rest, _, _ = strings.Cut(rest, "#")
	path, query, hasQuery := strings.Cut(rest, "?")
	if !hasQuery {
		return scheme + path
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		if name, _, ok := strings.Cut(parameter, "="); ok && namesCredential(name) {
			parameters[i] = name + "=***"
		}
	}
	return scheme + path + "?" + strings.Join(parameters, "&")
}

func namesCredential(name string) bool {
	name = strings.ToLower(name)
	return name == "code" || slices.ContainsFunc([]string{"key", "token", "secret", "pass", "pwd", "auth", "sig", "credential", "session", "jwt", "cookie"},
		func(hint string) bool { return strings.Contains(name, hint) })
}

// echoMask returns what stars out the credentials in these headers, for where a server repeats them.
func echoMask(sent http.Header) *strings.Replacer {
	const shortest = 7 // anything shorter is part of other words too
	var pairs []string
	for name, values := range sent {
		for _, value := range values {
			if secret := value[strings.LastIndex(value, " ")+1:]; namesCredential(name) && len(secret) >= shortest {
				pairs = append(pairs, secret, "***", url.QueryEscape(secret), "***")
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// shown is Redact for a URL on a request's way, into whose query a redirect may have put a header's value.
func shown(u *url.URL, echoes *strings.Replacer) string {
	masked := *u
	masked.RawQuery = echoes.Replace(u.RawQuery)
	return Redact(masked.String())
}
