package card

// JSParsesAsProto reports whether the JavaScript resolvers parse the card as ProtoJSON, where they
// otherwise pass it on unchecked. It is for the other packages of this module.
func (c *Card) JSParsesAsProto() bool {
	_, asProto := (&reading{Card: c, root: c.doc.Root}).jsFields()
	return asProto
}
