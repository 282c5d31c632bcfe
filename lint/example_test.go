package lint_test

import (
	"fmt"
	"log"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/lint"
)

const draft = `{
  "name": "Tides", "description": "Predicts tides for Atlantic ports.", "version": "1.0.0",
  "url": "https://tides.dev/a2a", "preferredTransport": "JSONRPC", "protocolVersion": "0.3.0",
  "capabilities": {"streaming": "True"}, "security": [{}],
  "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
  "skills": [{"id": "next", "name": "Next tide", "description": "Gives the next high tide.", "tags": ["sea"], "examples": ["Tide in Brest?"]}]
}`

func ExampleCheck() {
	c, err := card.Parse([]byte(draft))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range lint.Check(c, lint.Options{}).Findings {
		fmt.Printf("line %d: %s: %s\n", f.Line, f.Severity, f.Message)
	}
	// Output:
	// line 1: error: the card is not valid A2A 0.3; mend a2a.wrong-type (line 4)
	// line 4: warning: "streaming" must be true or false, not "True"; write true
}

func ExampleRepair() {
	c, err := card.Parse([]byte(draft))
	if err != nil {
		log.Fatal(err)
	}
	repaired, fixed, err := lint.Repair(c, lint.RepairOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fixed[0].Fix.Title, "→ grade", lint.Check(repaired, lint.Options{}).Grade)
	// Output: Write true → grade A
}
