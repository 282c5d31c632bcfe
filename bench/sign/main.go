// Command sign times signing and verifying beside the Go SDK, from a card's bytes to the result, on one core.
//
//	go run ./bench/sign
package main

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"runtime"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acrypto"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/sign"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	runtime.GOMAXPROCS(1)
	ctx := context.Background()
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	key := must(sign.NewKey(private, ""))
	trusted := key.Public()
	signer := must(a2acrypto.NewSigner(a2acrypto.SignerConfig{PrivateKey: private, KeyID: key.ID()}))
	verifier := a2acrypto.NewVerifier(a2acrypto.VerifierConfig{KeyResolver: a2acrypto.KeyResolverFunc(
		func(context.Context, string) (crypto.PublicKey, error) { return private.Public(), nil })})

	fmt.Printf("%-7s %9s %12s %12s %6s\n", "", "bytes", "agentcard", "Go SDK", "ratio")
	for _, skills := range []int{2, 80, 4000} {
		data := cardWith(skills)
		compare("sign", data,
			func() { must(sign.Sign(must(card.Parse(data)), key, sign.Options{})) },
			func() {
				var c a2a.AgentCard
				must(0, json.Unmarshal(data, &c))
				c.Signatures = append(c.Signatures, *must(signer.Sign(ctx, data)))
				must(json.Marshal(c))
			})
		signed := must(sign.Sign(must(card.Parse(data)), key, sign.Options{})).Card.Bytes()
		compare("verify", signed,
			func() {
				if result := sign.Verify(must(card.Parse(signed)), trusted); result.Status != sign.Valid {
					must(0, errors.New(result.Reason))
				}
			},
			func() { // as its resolver does
				var c a2a.AgentCard
				must(0, json.Unmarshal(signed, &c))
				must(0, verifier.Verify(ctx, signed, &c.Signatures[0]))
			})
	}
}

func cardWith(skills int) []byte {
	catalog := synth.New(synth.Options{Seed: 1})
	c := catalog.Card(0)
	for i := 1; len(c.Skills) < skills; i++ {
		c.Skills = append(c.Skills, catalog.Card(i).Skills...)
	}
	c.Skills = c.Skills[:skills]
	return c.JSON()
}

// compare takes turns, and keeps each side's best round, which other load on the machine disturbs least.
func compare(name string, data []byte, ours, theirs func()) {
	best := [2]time.Duration{time.Hour, time.Hour}
	runs := max(1, 50_000/len(data))
	for range 25 {
		for side, run := range []func(){ours, theirs} {
			start := time.Now()
			for range runs {
				run()
			}
			best[side] = min(best[side], time.Since(start)/time.Duration(runs))
		}
	}
	fmt.Printf("%-7s %9d %12s %12s %5.1fx\n", name, len(data), best[0].Round(time.Microsecond), best[1].Round(time.Microsecond), float64(best[1])/float64(best[0]))
}
