package form

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A shelf holds what was typed for one layout while the card is in another that has no place for it.
type shelf struct {
	// HasHistory is set if the card stated stateTransitionHistory, and History is what it said.
	HasHistory, History bool
	// Flows has, by scheme name, the JSON of the OAuth flows as 1.0 had them.
	Flows map[string]string
}

const speaksID = "speaks"

func (p *page) speaksSwitch() *Node {
	n := p.node(Look{Kind: kindSwitch, ID: speaksID, Label: "The server speaks", Value: string(p.card.Layout)}, func(value string) error {
		to, err := spec.Parse(value)
		if err != nil || to != to.Readers() {
			return errors.New("choose 1.0, 0.3 or both")
		}
		return p.speak(to)
	})
	n.Options = []Option{
		{Value: string(card.Layout10), Label: "A2A 1.0", Hint: "Current SDKs"},
		{Value: string(card.Layout03), Label: "A2A 0.3", Hint: "Older SDKs"},
		{Value: string(card.LayoutDual), Label: "Both", Hint: "Every SDK"},
	}
	n.Hint = "This sets the card's layout, and nothing typed is lost. It doesn't upgrade the server."
	if p.card.Spec() != p.speaks() {
		n.Hint = "This card is written for A2A " + string(p.card.Layout) + ", and stays so unless you choose what its server speaks now."
	}
	return n
}

// speak moves the switch. Converting tidies a card, so going back with no edit between restores it instead.
func (d *Draft) speak(to spec.Versions) error {
	if before, ok := d.visited[to]; ok {
		d.state = before.clone()
		return d.read(before.Text)
	}
	if d.visited == nil {
		d.visited = map[spec.Versions]state{}
	}
	d.visited[d.card.Spec()] = d.clone()
	if d.opened != nil && d.card.Spec() != d.speaks() { // the switch has no place for this layout, so only Undo leads back
		d.undoable("Converted from A2A %s.", d.card.Layout)
	}
	return d.switchTo(to)
}

// switchTo says that the server speaks other generations now, and converts the card for them.
func (d *Draft) switchTo(to spec.Versions) error {
	from := d.speaks()
	if from == to && from != d.card.Spec() { // from an earlier 0.x, whose version would otherwise stay as typed
		for _, e := range d.visibleEndpoints() {
			e.Legacy.Version = ""
		}
	}
	d.switchEndpoints(to)
	if err := d.writeEndpoints(to); err != nil {
		return err
	}
	d.shelve(to)
	// Convert would drop the signatures. As after any other edit, they stay until the user removes them.
	signatures := d.root().Get("signatures")
	signatures.Remove()
	c, err := card.Parse(d.card.Doc().Bytes())
	if err != nil {
		return err
	}
	conversion, err := card.Convert(c, card.Layout(to.String()), card.ConvertOptions{AllowLoss: true})
	if err != nil {
		return err
	}
	d.card = conversion.Card
	if signatures != nil {
		spec.Card.Put(d.root(), "signatures", signatures)
	}
	d.unshelve(from, to)
	var losses []string
	for _, loss := range conversion.Losses {
		if loss.Kind != card.LostEndpoint { // the draft keeps those
			losses = append(losses, loss.Pointer+": "+loss.Message)
		}
	}
	if len(losses) > 0 {
		d.undoable("Converted. %s.", strings.Join(losses[:min(len(losses), 3)], ". "))
		d.message.Tone = "warning"
	}
	return d.writeEndpoints(to) // as typed, where Convert has tidied them
}

func (d *Draft) switchEndpoints(to spec.Versions) {
	// The 1.0 layout can list endpoints of both generations, and each then keeps its own.
	if is := card.Interface.IsLegacy; d.speaks() == spec.V100 && slices.ContainsFunc(d.card.Interfaces, is) &&
		slices.ContainsFunc(d.card.Interfaces, func(i card.Interface) bool { return !is(i) }) {
		d.Endpoints = append(endpointsOf(d.card, spec.Dual), d.hiddenEndpoints()...)
	}
	var spoken spec.Versions
	for i := range d.Endpoints {
		d.Endpoints[i].settleVersions(to)
		spoken |= d.Endpoints[i].speaks(to)
	}
	if spoken != to { // no endpoint is set apart for one of the generations, so all of them speak it
		for i := range d.Endpoints {
			d.Endpoints[i].Only = ""
		}
	}
}

func (d *Draft) shelve(to spec.Versions) {
	if history := spec.Get(d.root().Get("capabilities"), "stateTransitionHistory"); history.Kind() == jsondoc.Bool && to == spec.V100 {
		d.Shelf.HasHistory, d.Shelf.History = true, history.IsTrue()
		history.Remove()
	}
	if to != spec.V030 {
		return
	}
	for _, scheme := range d.card.Schemes {
		current, _ := authdoc.Halves(scheme.Node())
		flows := current.Get("flows")
		if device, pkce := onlyInCurrent(flows); device != nil || pkce != nil {
			d.Shelf.Flows = with(d.Shelf.Flows, scheme.Name, string(flows.Compact()))
			device.Remove()
			pkce.Remove()
		}
	}
}

func onlyInCurrent(flows *jsondoc.Value) (device, pkce *jsondoc.Value) {
	return spec.Get(flows, "deviceCode"), spec.Get(spec.Get(flows, "authorizationCode"), "pkceRequired")
}

func (d *Draft) unshelve(from, to spec.Versions) {
	capabilities := (&object{value: d.root(), typ: spec.Card}).child("capabilities")
	// The form's own cards state every capability. An opened one gains no member that it never had.
	if from == spec.V100 && to != from && capabilities.get("stateTransitionHistory") == nil && (d.Shelf.HasHistory || d.opened == nil) {
		d.put(capabilities, "stateTransitionHistory", jsondoc.NewBool(d.Shelf.History))
		d.Shelf.HasHistory, d.Shelf.History = false, false
	}
	if to == spec.V030 {
		return
	}
	for _, scheme := range d.card.Schemes {
		current, _ := authdoc.Halves(scheme.Node())
		kept, err := jsondoc.Parse([]byte(cmp.Or(d.Shelf.Flows[scheme.Name], "{}")))
		flows := current.Get("flows")
		if err != nil || flows.Kind() != jsondoc.Object {
			continue
		}
		device, pkce := onlyInCurrent(kept.Root)
		if device != nil {
			flows.Set("deviceCode", device)
		}
		if flow := flows.Get("authorizationCode"); pkce != nil && flow.Kind() == jsondoc.Object {
			flow.Set("pkceRequired", pkce)
		}
	}
	d.Shelf.Flows = nil
	authdoc.SplitFlows(d.root())
}
