package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

// The limits of one import. They leave room for the files to come back from each step, in base64.
const (
	mostFiles     = 100
	mostFileBytes = server.MaxBodyBytes / 2
)

// A draft is what has been given to the wizard so far.
type draft struct {
	// From is file, paste, url or discover. The first two have Uploads, and the others an Address.
	From    string
	Uploads []upload
	Address string
	ID      string
	Replace bool
}

type upload struct {
	Name string
	Data []byte
}

// Encoded is the upload as a form's field, which would change its line ends if it were text.
func (u upload) Encoded() string { return base64.RawURLEncoding.EncodeToString(u.Data) }

func sourceKind(from string) string {
	if slices.Contains([]string{"paste", "url", "discover"}, from) {
		return from
	}
	return "file"
}

// readDraft returns as much as it could read, also beside an error.
func readDraft(r *http.Request) (*draft, error) {
	tooMuch := fmt.Errorf("one import here takes up to %d files and %d MB; for more, use `agentcard catalog import`", mostFiles, mostFileBytes>>20)
	d := &draft{From: sourceKind(r.URL.Query().Get("from"))}
	if err := r.ParseMultipartForm(server.MaxBodyBytes); err != nil {
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok || errors.Is(err, multipart.ErrMessageTooLarge) {
			return d, tooMuch
		}
		return d, errors.New("the form didn't arrive whole; send it again")
	}
	form := r.PostForm
	d.ID, d.Replace = strings.TrimSpace(form.Get("id")), form.Get("replace") != ""
	if d.From == "url" || d.From == "discover" {
		if d.Address = strings.TrimSpace(form.Get("address")); d.Address == "" {
			return d, errors.New("give an address")
		}
		return d, nil
	}
	if err := d.readUploads(r.MultipartForm); err != nil {
		return d, fmt.Errorf("a file didn't arrive whole (%w); send it again", err)
	}
	size := 0
	for _, u := range d.Uploads {
		size += len(u.Data)
	}
	switch {
	case len(d.Uploads) == 0:
		return d, errors.New("give a card first")
	case len(d.Uploads) > mostFiles || size > mostFileBytes:
		d.Uploads = nil
		return d, tooMuch
	case len(d.Uploads) > 1:
		d.ID = ""
	}
	return d, nil
}

func (d *draft) readUploads(form *multipart.Form) error {
	for _, text := range form.Value["text"] { // a browser sends a text box's line ends as CRLF
		d.Uploads = append(d.Uploads, upload{Data: []byte(strings.ReplaceAll(text, "\r\n", "\n"))})
	}
	for _, header := range form.File["file"] {
		file, err := header.Open()
		if err != nil {
			return err
		}
		data, err := io.ReadAll(io.LimitReader(file, card.MaxBytes+1))
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		d.Uploads = append(d.Uploads, upload{header.Filename, data})
	}
	for _, field := range form.Value["upload"] {
		encoded, name, _ := strings.Cut(field, " ")
		data, err := base64.RawURLEncoding.DecodeString(encoded)
		if err != nil {
			return err
		}
		d.Uploads = append(d.Uploads, upload{name, data})
	}
	return nil
}

// Pasted is the text to put back into the box.
func (d *draft) Pasted() string {
	if len(d.Uploads) == 0 {
		return ""
	}
	return string(d.Uploads[0].Data)
}

func (d *draft) request() catalog.ImportRequest {
	request := catalog.ImportRequest{Replace: d.Replace}
	switch d.From {
	case "url":
		request.Items = []catalog.Item{{URL: d.Address, ID: d.ID}}
	case "discover":
		request.Items = []catalog.Item{{Discover: d.Address, ID: d.ID}}
	}
	for _, u := range d.Uploads {
		request.Items = append(request.Items, catalog.Item{Card: u.Data, Label: u.Name, ID: d.ID})
	}
	return request
}
