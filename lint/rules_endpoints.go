package lint

import (
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// An endpoint is a distinct URL among the card's interfaces. A dual card repeats its URL, but not its mistakes.
type endpoint struct {
	node *jsondoc.Value
	// url is nil for text that is no absolute address.
	url     *url.URL
	host    string
	ip      netip.Addr
	binding string
}

func readEndpoints(c *card.Card) []endpoint {
	var list []endpoint
	seen := map[string]bool{}
	for _, i := range c.Interfaces {
		e := endpoint{node: i.Node().Get("url"), binding: standardBinding(i.Binding)}
		if i.URL = strings.TrimSpace(i.URL); seen[i.URL] || e.node.Kind() != jsondoc.String || i.URL == "" && i.Node().Parent() == nil {
			continue
		}
		seen[i.URL] = true
		if u, err := i.Address(); err == nil && u.Hostname() != "" && (u.Scheme != "" || e.binding == spec.GRPC) && !strings.ContainsAny(i.URL, "{}<> ") && !strings.Contains(u.Host, "$") {
			e.url, e.host = u, strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
			if last := u.Hostname()[len(u.Hostname())-1]; last <= '9' || strings.Contains(e.host, ":") {
				e.ip, _ = netip.ParseAddr(e.host)
				e.ip = e.ip.Unmap()
			}
		}
		list = append(list, e)
	}
	return list
}

func isLoopback(host string) bool {
	if host == "" || host[0] != '1' && !strings.Contains(host, ":") {
		return inDomain(host, "localhost")
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.Unmap().IsLoopback()
}

func inDomain(host string, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		rest, ok := strings.CutSuffix(host, domain)
		return ok && (rest == "" || strings.HasSuffix(rest, "."))
	})
}

func interfaceExample(address string) string {
	return `"supportedInterfaces": [{"url": "` + address + `", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`
}

var goodEndpoint = interfaceExample("https://tides.dev/a2a")

var unreachableEndpoint = &Rule{
	ID: "a2a.unreachable-endpoint", Severity: Error,
	Summary: "An endpoint is relative, holds a template variable, is no URL, or is a listening address such as 0.0.0.0.",
	Why:     "The card loads, and then every call fails. Clients use the URL as it stands.",
	Bad:     interfaceExample("https://0.0.0.0:8080/a2a"), Good: goodEndpoint,
	check: func(p *pass) {
		const remedy = `; write the address that callers use, such as "https://agent.example.com/a2a"`
		for _, e := range p.endpoints {
			switch text := e.node.Str(); {
			case e.ip.IsUnspecified():
				p.report(e.node, p.show(e.node)+" is where the server listens, which no caller can reach"+remedy)
			case e.url != nil:
				if (e.binding == spec.JSONRPC || e.binding == spec.HTTPJSON) && e.url.Scheme != "http" && e.url.Scheme != "https" {
					p.report(e.node, p.show(e.node)+" is no http(s) URL, which "+e.binding+" needs"+remedy)
				} else if port, _ := strconv.Atoi(e.url.Port()); port > 65535 {
					p.report(e.node, p.show(e.node)+" has a port above 65535"+remedy)
				}
			case strings.ContainsAny(text, "{<$"):
				p.report(e.node, p.show(e.node)+" holds a variable that nothing fills in"+remedy)
			default:
				p.report(e.node, p.show(e.node)+" is no absolute URL, and clients don't resolve it"+remedy)
			}
		}
	},
}

var endpointIsCard = &Rule{
	ID: "a2a.endpoint-is-card", Severity: Error,
	Summary: "An endpoint points at the card file.",
	Why:     "Clients post their requests to the endpoint, and a file can't answer them.",
	Bad:     interfaceExample("https://tides.dev/.well-known/agent-card.json"), Good: goodEndpoint,
	check: func(p *pass) {
		for _, e := range p.endpoints {
			if e.url != nil && slices.Contains([]string{"agent-card.json", "agent.json"}, path.Base(e.url.Path)) {
				p.report(e.node, p.show(e.node)+" is the address of a card; write the address at which the agent takes requests")
			}
		}
	},
}

var insecureEndpoint = &Rule{
	ID: "a2a.insecure-endpoint", Severity: Warning,
	Summary: "An endpoint uses plain http. Localhost is allowed.",
	Why:     "Requests and credentials travel in the clear. Behind a TLS proxy, the card often shows the inner address by mistake.",
	Bad:     interfaceExample("http://tides.dev/a2a"), Good: goodEndpoint,
	check: func(p *pass) {
		for _, e := range p.endpoints {
			if e.url != nil && e.url.Scheme == "http" && !isLoopback(e.host) {
				p.report(e.node, p.show(e.node)+" uses plain http, so anyone on the path reads the calls; write https://")
			}
		}
	},
}

var localEndpoint = &Rule{
	ID: "a2a.local-endpoint", Severity: Warning,
	Summary: "An endpoint is on loopback, at a private IP address, or at a container's host name.",
	Why:     "That is fine while you develop. Published, it sends each caller to its own machine or network.",
	Bad:     interfaceExample("http://localhost:8080/a2a"), Good: goodEndpoint,
	check: func(p *pass) {
		const remedy = "; before you publish, write the address that callers use (`agentcard convert --base-url` does)"
		for _, e := range p.endpoints {
			switch {
			case e.url == nil || !strings.HasPrefix(e.url.Scheme, "http") && e.binding != spec.GRPC && !strings.HasPrefix(e.url.Scheme, "ws"):
			case isLoopback(e.host):
				p.report(e.node, p.show(e.node)+" works only on this machine"+remedy)
			case e.ip.IsPrivate(), e.ip.IsLinkLocalUnicast(), e.host != "" && !strings.ContainsAny(e.host, ".:"), inDomain(e.host, "docker.internal"):
				p.report(e.node, p.show(e.node)+" works only inside its own network"+remedy)
			}
		}
	},
}

var placeholderEndpoint = &Rule{
	ID: "a2a.placeholder-endpoint", Severity: Warning,
	Summary: "An endpoint is at example.com, or at another name that is left over from a template.",
	Why:     "No agent answers there.",
	Bad:     interfaceExample("https://agent.example.com/a2a"), Good: goodEndpoint,
	check: func(p *pass) {
		for _, e := range p.endpoints {
			isTemplate := slices.ContainsFunc([]string{"your-", "yourdomain", "yourcompany", "yourserver", "mydomain.", "changeme", "placeholder"}, func(hint string) bool {
				return strings.HasPrefix(e.host, hint) || strings.Contains(e.host, "."+hint)
			})
			if strings.Contains(e.host, ".") && (isTemplate || inDomain(e.host, "example.com", "example.org", "example.net", "example", "invalid", "test")) {
				p.report(e.node, p.show(e.node)+" is a placeholder; write your agent's own address")
			}
		}
	},
}
