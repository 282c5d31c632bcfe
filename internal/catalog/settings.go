package catalog

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/settings"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/sign"
)

// Settings are the section "catalog" of the settings file.
type Settings struct {
	AllowNet []string `yaml:"allow-net"`
	CAFile   string   `yaml:"ca-file"`
	// Headers go to the origin that is their key, and to no other.
	Headers          map[string]map[string]string `yaml:"headers"`
	FailOn           lint.Severity                `yaml:"fail-on"`
	TrustedKeys      string                       `yaml:"trusted-keys"`
	RequireSignature bool                         `yaml:"require-signature"`
	RefreshEvery     time.Duration                `yaml:"refresh-every"`
	OpenReading      bool                         `yaml:"open-reading"`
	Webhook          struct {
		URL    string `yaml:"url"`
		Secret string `yaml:"secret"`
	} `yaml:"webhook"`

	severities map[string]lint.Severity
}

// ReadSettings decodes the catalog's section. Its paths are relative to the file. The error is a [*settings.Error].
func ReadSettings(file *settings.Settings) (*Settings, error) {
	s := &Settings{severities: file.Rules, RefreshEvery: DefaultRefreshEvery}
	if !file.Catalog.IsZero() {
		if err := file.Catalog.Load(s, yaml.WithKnownFields()); err != nil {
			return nil, &settings.Error{Path: file.Path, Err: err}
		}
	}
	for _, path := range []*string{&s.CAFile, &s.TrustedKeys} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(filepath.Dir(file.Path), *path)
		}
	}
	return s, nil
}

// Options reads the files and the variables that the settings name, but for the webhook's.
func (s *Settings) Options() (options Options, err error) {
	options = Options{Severities: s.severities, FailOn: s.FailOn, RequireSignature: s.RequireSignature, RefreshEvery: s.RefreshEvery}
	switch {
	case s.RefreshEvery < time.Second || s.RefreshEvery > 365*24*time.Hour:
		return options, errors.New("refresh-every must be from 1s to a year, as in 30m or 24h")
	case s.RequireSignature && s.TrustedKeys == "":
		return options, errors.New("require-signature needs trusted-keys, a file of public keys")
	case s.TrustedKeys != "":
		data, err := os.ReadFile(s.TrustedKeys)
		if err == nil {
			options.TrustedKeys, err = sign.ParseKeySet(data)
		}
		if err != nil {
			return options, fmt.Errorf("trusted-keys: %w", err)
		}
	}
	options.Fetcher, err = s.fetcher()
	return options, err
}

func (s *Settings) fetcher() (*discover.Client, error) {
	options := discover.Options{CAFile: s.CAFile, Headers: map[string]http.Header{}}
	for _, text := range s.AllowNet {
		prefix, err := discover.ParseNet(text)
		if err != nil {
			return nil, fmt.Errorf("allow-net: %w", err)
		}
		options.AllowNets = append(options.AllowNets, prefix)
	}
	for origin, headers := range s.Headers {
		options.Headers[origin] = http.Header{}
		for name, text := range headers {
			value, err := expand(text)
			if err != nil {
				return nil, fmt.Errorf("the header %s for %s: %w", name, origin, err)
			}
			options.Headers[origin].Set(name, value)
		}
	}
	return discover.New(options)
}

// minWebhookKeyBytes is what Standard Webhooks asks for.
const minWebhookKeyBytes = 24

// ReadWebhook returns the webhook, which only a server needs.
func (s *Settings) ReadWebhook() (Webhook, error) {
	address, addressErr := expand(s.Webhook.URL)
	secret, secretErr := expand(s.Webhook.Secret)
	if err := errors.Join(addressErr, secretErr); err != nil || address+secret == "" {
		return Webhook{}, err
	}
	parsed, err := discover.ParseAddress(address)
	if err != nil {
		return Webhook{}, fmt.Errorf("the webhook's url: %w", err)
	}
	key := []byte(secret)
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		key, err = base64.StdEncoding.DecodeString(encoded)
	}
	if err != nil || len(key) < minWebhookKeyBytes {
		return Webhook{}, fmt.Errorf("the webhook needs a secret of at least %d bytes: plain text, or whsec_ and then base64", minWebhookKeyBytes)
	}
	return Webhook{parsed.String(), key}, nil
}

// expand fills in each ${NAME} from the environment, so that no secret need stand in the file.
func expand(text string) (string, error) {
	var err error
	text = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "${}")
		value := os.Getenv(name)
		if value == "" {
			err = fmt.Errorf("the variable %s is not set", name)
		}
		return value
	})
	return text, err
}
