package main

import (
	"database/sql"
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/internal/catalog"
)

// fts is the same skills in SQLite FTS5, with stemming and weighted fields. It has every advantage: it is
// optimized, mapped into memory and asked without HTTP, and it gives only row numbers, with no text or matches.
type fts struct{ db *sql.DB }

func (b bench) openFTS(agents int) fts {
	path := b.cached(fmt.Sprintf("fts5-%d.db", agents), func(path string) {
		db := must(sql.Open("sqlite", path+"?_pragma=synchronous(OFF)&_pragma=cache_size(-200000)"))
		tx := must(db.Begin())
		must(tx.Exec(`CREATE TABLE agents (id INTEGER PRIMARY KEY, namespace TEXT, streaming INTEGER);
			CREATE VIRTUAL TABLE skills USING fts5(name, description, tags, examples, agent, about, content = '', tokenize = 'porter unicode61')`))
		addAgent := must(tx.Prepare("INSERT INTO agents VALUES (?, ?, ?)"))
		addSkill := must(tx.Prepare("INSERT INTO skills (rowid, name, description, tags, examples, agent, about) VALUES (?, ?, ?, ?, ?, ?, ?)"))
		for i := range agents {
			card := b.cards.Card(i)
			must(addAgent.Exec(i, card.Namespace, card.Streaming))
			for n, s := range card.Skills {
				must(addSkill.Exec(i*synth.SkillsPerCard+n, s.Name, s.Description, strings.Join(s.Tags, " "), strings.Join(s.Examples, " "), card.Name, card.Description))
			}
		}
		must(tx.Exec("INSERT INTO skills (skills) VALUES ('optimize')"))
		check(tx.Commit())
		check(db.Close())
	})
	return fts{must(sql.Open("sqlite", path+"?_pragma=mmap_size(2000000000)"))}
}

// search returns the number of results.
func (f fts) search(query catalog.SearchQuery) (found int) {
	match := `"` + strings.Join(strings.Fields(query.Text), `" OR "`) + `"`
	if query.Prefix {
		match += "*"
	}
	from, args := "skills", []any{}
	join := fmt.Sprintf("skills CROSS JOIN agents ON agents.id = skills.rowid / %d", synth.SkillsPerCard)
	if namespace := query.Filter["namespace"]; namespace != nil {
		from, args = join+" AND namespace = ?", append(args, namespace[0])
	} else if query.Filter["capability"] != nil {
		from = join + " AND streaming"
	}
	rows := must(f.db.Query("SELECT skills.rowid FROM "+from+" WHERE skills MATCH ? ORDER BY bm25(skills, 3, 1, 2, 1, 1, 0.5) LIMIT 10", append(args, match)...))
	defer rows.Close()
	for rows.Next() {
		found++
	}
	check(rows.Err())
	return found
}
