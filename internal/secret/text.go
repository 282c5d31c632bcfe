package secret

// MaskText masks the secrets in one string of a card, where the document is no longer at hand.
// It keeps the string's length.
func MaskText(text string) string { return Mask(text, findByPattern(nil, text, 0)) }
