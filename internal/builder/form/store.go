package form

import (
	"errors"
	"fmt"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// Store returns the draft as text for [Draft.Restore].
func (d *Draft) Store() (string, error) {
	stored := d.bind().write().Compact()
	if len(stored) > jsondoc.MaxBytes {
		return "", errors.New("the draft is too large to store")
	}
	return string(stored), nil
}

// Restore continues a stored draft.
func (d *Draft) Restore(stored string) error {
	var s state
	doc, err := jsondoc.Parse([]byte(stored))
	if err == nil {
		s.bind().read(doc.Root)
		doc, err = jsondoc.Parse([]byte(s.Text))
	}
	if err != nil {
		return fmt.Errorf("the stored draft is damaged: %w", err)
	} else if doc.Root.Kind() != jsondoc.Object {
		return errors.New("the stored draft holds no card")
	}
	d.undo = nil
	d.become(s)
	return nil
}

// bind gives the stored form of a draft. Browsers keep it across releases, so it may gain members but never change one.
func (s *state) bind() binding {
	return bindObject("",
		bindString("card", &s.Text), bindString("opened", &s.Opened),
		bindList("endpoints", &s.Endpoints, (*endpoint).bind), bindList("skills", &s.Skills, (*skillMemo).bind),
		bindList("removed", &s.Removed, func(r *removedSkill) binding {
			return bindObject("", r.Memo.bind(), bindString("name", &r.Name), bindString("json", &r.JSON), bindInt("index", &r.Index))
		}),
		bindBool("hasHistory", &s.Shelf.HasHistory), bindBool("history", &s.Shelf.History),
		bindMap("flows", &s.Shelf.Flows, func(flows *string) binding { return bindString("", flows) }),
		bindMap("refused", &s.Refused, func(r *refusal) binding {
			return bindObject("", bindString("text", &r.Text), bindString("reason", &r.Reason))
		}),
	)
}

func (e *endpoint) bind() binding {
	return bindObject("",
		bindString("url", &e.URL), bindString("binding", &e.Binding), bindString("tenant", &e.Tenant), bindString("extra", &e.Extra), bindString("only", &e.Only),
		bindObject("current", bindString("version", &e.Current.Version), bindInt("place", &e.Current.Place)),
		bindObject("legacy", bindString("version", &e.Legacy.Version), bindInt("place", &e.Legacy.Place)),
	)
}

func (m *skillMemo) bind() binding {
	return bindObject("memo", bindInt("key", &m.Key), bindString("openedId", &m.OpenedID), bindBool("added", &m.Added))
}
