//go:build js && wasm

// Command wasm gives the page a draft, as the global object agentcard. static/types.d.ts describes it.
package main

import (
	"runtime/debug"
	"syscall/js"

	"github.com/agentcard/agentcard/internal/builder/form"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

func main() {
	// The collector shares the page's one thread, so trade a little memory for fewer slow keystrokes.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(512 << 20)

	draft, bridge := form.New(), js.Global().Get("Object").New()
	// These return {value} or {error}.
	export := func(name string, call func(args []js.Value) (string, error)) {
		bridge.Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
			value, err := call(args)
			if err != nil {
				return map[string]any{"error": err.Error()}
			}
			return map[string]any{"value": value}
		}))
	}
	action := func(name string, do func(args []js.Value)) {
		bridge.Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
			do(args)
			return nil
		}))
	}
	action("edit", func(args []js.Value) { draft.Edit(args[0].String(), args[1].String()) })
	action("leave", func([]js.Value) { draft.Leave() })
	action("settle", func([]js.Value) { draft.Settle() })
	action("unfold", func(args []js.Value) { draft.Unfold(args[0].String()) })
	action("undo", func([]js.Value) { draft.Undo() })
	action("reset", func([]js.Value) { draft.Reset() })
	// As a JSON string, because a byte-order mark at the start wouldn't survive the crossing.
	export("quotedText", func([]js.Value) (string, error) { return string(jsondoc.NewString(draft.Text()).Compact()), nil })
	export("store", func([]js.Value) (string, error) { return draft.Store() })
	export("restore", func(args []js.Value) (string, error) { return "", draft.Restore(args[0].String()) })
	export("open", func(args []js.Value) (string, error) {
		data := make([]byte, args[0].Length())
		js.CopyBytesToGo(data, args[0])
		return "", draft.Open(data)
	})
	export("setSeverity", func(args []js.Value) (string, error) {
		return "", draft.SetSeverity(args[0].String(), args[1].String())
	})
	export("update", func([]js.Value) (string, error) {
		update := draft.Update()
		return update.JSON(), nil
	})
	js.Global().Set("agentcard", bridge)
	select {}
}
