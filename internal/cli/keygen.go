package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/sign"
)

func (a *app) keygenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keygen -o PRIVATE --jwks PUBLIC",
		Short: "Make a key pair for signing cards",
		Long: `Writes a private key that only you can read, and the public key set that verifiers need.
The key's id is its RFC 7638 thumbprint. No file is ever overwritten.`,
		Example: "  agentcard keygen -o private.jwk --jwks jwks.json\n  agentcard keygen -o private.jwk --jwks jwks.json --alg EdDSA",
		Args:    wantArgs(0, 0, "the files with -o and --jwks"),
	}
	private := cmd.Flags().StringP("output", "o", "", "write the private key to this new `file`")
	public := cmd.Flags().String("jwks", "", "write the public key set to this new `file`")
	requireFlags(cmd, "output", "jwks")
	refuseEmpty(cmd, "output", "jwks")
	alg := choiceFlag(cmd, "alg", "ES256", "the signature algorithm", "ES256", "EdDSA", "RS256")
	format := formatFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if *private == "-" || *public == "-" {
			return usagef("keygen prints no key; give -o and --jwks a file each")
		}
		if filepath.Clean(*private) == filepath.Clean(*public) {
			return usagef("give -o and --jwks two different files")
		}
		key, err := sign.GenerateKey(*alg)
		if err == nil {
			err = writeKeyPair(key, *private, *public)
		}
		if err != nil {
			return err
		}
		if *format == "json" {
			return a.printJSON(map[string]string{"kid": key.ID(), "alg": key.Algorithm(), "private": *private, "jwks": *public})
		}
		return a.print(fmt.Appendf(nil, "Made the %s.\n  %s is secret: keep it out of version control, and sign with `agentcard sign --key`.\n  %s is public: give it to whoever verifies your cards.\n",
			key, report.Safe(*private), report.Safe(*public)))
	}
	return cmd
}

// writeKeyPair writes both files or neither.
func writeKeyPair(key *sign.Key, private, public string) error {
	secret, err := key.PrivateJWK()
	if err != nil {
		return err
	}
	create := func(path string, data []byte, mode fs.FileMode) error {
		err := atomicfile.Create(path, data, mode)
		if errors.Is(err, fs.ErrExist) {
			return usagef("%s exists, and keygen overwrites nothing; choose another name", path)
		}
		return err
	}
	if err := create(private, secret, 0o600); err != nil {
		return err
	}
	if err := create(public, key.JWKS(), 0o644); err != nil {
		return errors.Join(err, os.Remove(private))
	}
	return nil
}
