package report

// Clip cuts a text after so many characters, and marks the cut with an ellipsis.
func Clip(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
