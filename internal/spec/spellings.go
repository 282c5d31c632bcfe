package spec

import (
	"slices"
	"strings"
)

// MediaTypeFor returns what people mean by a word that is no media type, and whether that is certain.
func MediaTypeFor(word string) (mediaType string, sure bool) {
	switch word = strings.ToLower(word); word {
	case "text", "plaintext", "plain", "txt":
		return "text/plain", true
	case "markdown", "html", "csv":
		return "text/" + word, true
	case "json", "pdf", "xml":
		return "application/" + word, true
	case "png", "jpeg":
		return "image/" + word, true
	case "image", "audio", "video":
		return word + "/*", false
	case "data", "structured":
		return "application/json", false
	case "file", "binary":
		return "application/octet-stream", false
	}
	return "", false
}

// MeantMode gives one text for the spellings of a mode: "text" and "Text/Plain" are text/plain.
func MeantMode(mode string) string {
	mode = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(mode), "; ", ";"))
	if mediaType, sure := MediaTypeFor(mode); sure {
		return mediaType
	}
	return mode
}

// MeantBinding returns the standard binding that a name spells, or else the name.
func MeantBinding(name string) string {
	if slices.Contains(Bindings, name) {
		return name
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_ .", r) })
	switch strings.Join(words, "") {
	case "jsonrpc", "jsonrpc2", "jsonrpc20":
		return JSONRPC
	case "grpc":
		return GRPC
	case "http+json", "httpjson", "http/json", "rest", "http+json/rest":
		return HTTPJSON
	}
	return name
}
