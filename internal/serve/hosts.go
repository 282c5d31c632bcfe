package serve

import (
	"bytes"
	"embed"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/agentcard/agentcard/publish"
)

//go:embed all:hosts
var hostTemplates embed.FS

// hostSettings returns the web servers' settings, by file name. Those of nginx and Caddy name no
// card, so they need no reload when cards come and go.
func (s *Site) hostSettings(served []publish.File) (map[string][]byte, error) {
	templates, err := template.ParseFS(hostTemplates, "hosts/*")
	if err != nil {
		return nil, err
	}
	public, err := url.Parse(s.options.PublicURL)
	if err != nil {
		return nil, err
	}
	data := struct {
		CacheControl, AllowedHeaders, CurrentName string
		IsDir                                     bool
		// Agents are the cards' paths, Folders the patterns that match them, and TopFiles the paths of the top .well-known folder.
		Agents, Folders, TopFiles []string
	}{CacheControl: s.options.CacheControl(), AllowedHeaders: publish.AllowedHeaders, CurrentName: currentName, IsDir: s.isDir}
	prefix, depth := strings.TrimRight(public.EscapedPath(), "/"), 0
	if s.isDir {
		for _, name := range slices.Sorted(maps.Keys(s.owners)) {
			escaped := strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(name)) // : and * are patterns
			data.Agents, depth = append(data.Agents, prefix+"/"+escaped), max(depth, strings.Count(name, "/")+1)
		}
	}
	for _, f := range served {
		if path.Dir(f.Path) == "/.well-known" {
			data.TopFiles = append(data.TopFiles, prefix+f.Path)
		}
	}
	for i := range depth {
		prefix += "/:" + strings.Repeat("sub", i) + "name"
		data.Folders = append(data.Folders, prefix)
	}
	files := map[string][]byte{}
	for _, t := range templates.Templates() {
		name, isFile := strings.CutSuffix(t.Name(), ".tmpl")
		var text bytes.Buffer
		if err := t.Execute(&text, data); err != nil {
			return nil, err
		}
		if isFile && text.Len() > 0 {
			files[name] = text.Bytes()
		}
	}
	return files, nil
}
