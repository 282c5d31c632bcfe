package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/sign"
)

// A keySource is where the user keeps a key: in a file, or in an environment variable.
type keySource struct{ file, variable string }

// keyFlags adds --key and --key-env. what is the kind of key: "the private key".
func keyFlags(cmd *cobra.Command, what string) *keySource {
	k := &keySource{}
	cmd.Flags().StringVar(&k.file, "key", "", "read "+what+" from this `file`, as JWK or PEM")
	cmd.Flags().StringVar(&k.variable, "key-env", "", "read "+what+" from the environment variable of this `name`")
	cmd.MarkFlagsMutuallyExclusive("key", "key-env")
	// An empty value, as from an unset shell variable, must not turn signing or a pinned key off.
	refuseEmpty(cmd, "key", "key-env")
	return k
}

func (k *keySource) isSet() bool { return k.file != "" || k.variable != "" }

// private returns the key to sign with, or nil if the user named none.
func (k *keySource) private() (*sign.Key, error) { return loadKey(k, sign.ParseKey) }

// public returns the keys to trust, or nil if the user named none.
func (k *keySource) public() (*sign.KeySet, error) { return loadKey(k, sign.ParseKeySet) }

func loadKey[T any](k *keySource, parse func([]byte) (*T, error)) (*T, error) {
	if !k.isSet() {
		return nil, nil
	}
	if name := k.file + k.variable; strings.HasPrefix(name, "-----") || strings.Contains(name, "\n") || strings.Contains(name, `"kty"`) || len(k.variable) > 63 {
		return nil, usagef("give the name of a file or a variable, not the key itself") // and don't repeat it
	}
	name, data := "$"+k.variable, []byte(os.Getenv(k.variable))
	if k.file != "" {
		var err error
		if data, err = readKeyFile(k.file); err != nil {
			return nil, err
		}
		name = k.file
	} else if len(data) == 0 {
		return nil, usagef("the environment variable %s is not set, or empty", k.variable)
	}
	key, err := parse(data)
	if err != nil {
		return nil, usagef("%s: %w", name, err)
	}
	return key, nil
}

func readKeyFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; check the path, or make a key with `agentcard keygen`", err)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, sign.MaxKeyBytes+1))
}

// refuseEmpty makes "" a wrong value for string flags.
func refuseEmpty(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.Value = nonEmptyValue{flag.Value}
	}
}

type nonEmptyValue struct{ flagValue }

type flagValue interface {
	String() string
	Set(string) error
	Type() string
}

func (v nonEmptyValue) Set(value string) error {
	if value == "" {
		return errors.New("it is empty")
	}
	return v.flagValue.Set(value)
}

// forFlag adds --for, and returns a function that gives the options to sign with.
func forFlag(cmd *cobra.Command) func(jku string) (sign.Options, error) {
	names := cmd.Flags().StringSlice("for", nil, "also sign in the form of these `clients`, even if that leaves fields open: js-1.0, python-1.0, python-0.3")
	choices := []string{string(card.JS10), string(card.Python10), string(card.Python03)}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
	return func(jku string) (sign.Options, error) {
		options := sign.Options{JKU: jku}
		for _, name := range *names {
			options.For = append(options.For, card.Client(strings.TrimSpace(name)))
		}
		if err := options.Check(); err != nil {
			return options, usageError{err}
		}
		return options, nil
	}
}
