// Package theme holds the look that the builder and the catalog's pages share.
// The stylesheet opens with a list of its class names.
package theme

import _ "embed"

// CSS is the stylesheet. It loads nothing else, and follows the system's light or dark setting.
//
//go:embed theme.css
var CSS string

// Icon is the logo as an SVG file, for a page's favicon and its header.
//
//go:embed icon.svg
var Icon string
