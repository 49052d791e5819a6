package main

import "github.com/cascade-graph/cascade/plugin-sdk/lane"

// Samples gives `cascade lanes test` a project to run the lane on.
func (*goLane) Samples() []lane.Sample {
	return []lane.Sample{{
		Name: "a route over a query",
		Files: map[string]string{
			"go.mod": "module example.test/notes\n",
			"main.go": `package main

import (
	"net/http"

	"example.test/notes/store"
)

var notes store.Notes

func main() { http.HandleFunc("GET /notes", list) }

func list(http.ResponseWriter, *http.Request) { notes.Titles() }
`,
			"store/notes.go": `package store

import "database/sql"

type Notes struct{ db *sql.DB }

func (n Notes) Titles() { n.db.Query("SELECT title FROM notes") }
`,
		},
		Expected: []string{
			"endpoint GET /notes -> main.list",
			"calls main.list -> store.Notes.Titles EXACT L13 (declared-target)",
			"sql store.Notes.Titles#1 = SELECT title FROM notes",
		},
	}}
}
