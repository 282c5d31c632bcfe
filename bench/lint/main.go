// Command lint writes the cards that run.sh times: 0.3 cards of about 3 KB, with the faults of real ones at their usual rates.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentcard/agentcard/card"
)

var words = strings.Fields(`account address alert archive audit balance booking budget calendar campaign catalog chart claim contract
	customer dataset delivery deployment document draft estimate event expense flight forecast image incident inventory invoice lead ledger
	message metric order parcel payment policy price project quote receipt refund report review route schedule shipment summary supplier ticket`)

func main() {
	count := flag.Int("n", 10000, "how many cards")
	skills := flag.Int("skills", 4, "skills in each")
	flag.Parse()
	random := rand.New(rand.NewPCG(1, 2))
	for i := range *count {
		text, err := generate(random, *skills)
		if err == nil {
			err = os.WriteFile(filepath.Join(flag.Arg(0), fmt.Sprintf("card-%05d.json", i)), []byte(text), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func generate(random *rand.Rand, skills int) (string, error) {
	word := func() string { return words[random.IntN(len(words))] }
	sentence := func() string {
		return fmt.Sprintf("Takes a %s and its %s, checks each %s against the %s, and returns the %s with every %s.", word(), word(), word(), word(), word(), word())
	}
	request := func() string { return fmt.Sprintf("Show the %s for last week's %s and %s", word(), word(), word()) }
	host := "https://" + word() + "." + word() + ".dev"
	model := card.Card{
		Layout: card.Layout03, Name: word() + " agent", Description: sentence() + " " + sentence(), Version: "1.4.2",
		Provider: card.Provider{Organization: word() + " works", URL: host}, DocumentationURL: host + "/docs",
		Interfaces:        []card.Interface{{URL: host + "/a2a"}},
		Capabilities:      card.Capabilities{Streaming: card.On, PushNotifications: card.Off},
		DefaultInputModes: []string{"text/plain"}, DefaultOutputModes: []string{"text/plain", "application/json"},
	}
	if random.IntN(2) == 0 {
		model.Schemes = []card.Scheme{{Name: "bearer", Type: card.HTTP, HTTPScheme: "Bearer", BearerFormat: "JWT"}}
		model.Security = []card.Requirement{{{Scheme: "bearer"}}}
	}
	for i := range skills {
		model.Skills = append(model.Skills, card.Skill{
			ID: fmt.Sprintf("%s-%d", word(), i), Name: word() + " " + word(), Description: sentence() + " " + sentence(),
			Tags: []string{word(), word(), word()}, Examples: []string{request(), request(), request()},
		})
	}
	c, err := card.Build(model)
	if err != nil {
		return "", err
	}
	text := string(c.Bytes())
	for _, fault := range []struct {
		percent  int
		from, to string
	}{
		{58, `"version"`, `"homepage": "` + host + `",` + "\n  " + `"version"`},
		{42, `  "protocolVersion": "0.3.0",` + "\n", ""},
		{41, `["text/plain"]`, `["text"]`},
		{80, `  "preferredTransport": "JSONRPC",` + "\n", ""},
		{11, `"streaming": true`, `"streaming": "True"`},
	} {
		if random.IntN(100) < fault.percent {
			text = strings.Replace(text, fault.from, fault.to, 1)
		}
	}
	return text, nil
}
