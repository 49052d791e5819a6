package library

import (
	"cmp"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The kinds of an Unread library.
const (
	Database    = "database"     // it runs SQL
	Store       = "store"        // it keeps data outside any relational database
	Server      = "server"       // it serves requests
	Remote      = "remote"       // it calls other services
	Broker      = "broker"       // it sends and receives messages
	AddsColumns = "adds-columns" // it adds to statements that never mention it
	MovesTables = "moves-tables" // it sends statements to other tables than they name
	Audits      = "audits"       // it keeps the history of rows in tables of its own
)

var unreadKinds = map[string]struct {
	reason string
	data   bool
}{
	Database:    {"the SQL that it runs is not read", true},
	Store:       {"it is no relational database, and what is kept there is not in the graph", false},
	Server:      {"the requests that it serves are not among the endpoints", false},
	Remote:      {"its calls are not followed to the service that answers them", false},
	Broker:      {"its messages are not followed to their consumers, and those are not among the entries", false},
	AddsColumns: {"the conditions and columns that it adds to statements are not read", true},
	MovesTables: {"statements are linked to the tables that they name, not to those that it puts in their place", true},
	Audits:      {"its audit tables are not read", true},
}

// FileGap returns the gap for a file that uses an Unread library, at the line of its import. One that may hide
// statements or endpoints bears on every answer about the application, and any other only on those through the file.
func (r Row) FileGap(found, file string, line int) fact.Gap {
	gap := r.Gap(found, line)
	if r.Kind == Store || r.Kind == Remote || r.Kind == Broker {
		gap.From = fact.FilePrefix + file
	}
	return gap
}

// Gap returns the gap for a use of an Unread library. Found is the library as the code names it.
func (r Row) Gap(found string, line int) fact.Gap {
	kind := unreadKinds[r.Kind]
	return fact.Gap{
		Kind: fact.GapTechnology, Name: cmp.Or(r.Name, found), Line: line, Reason: kind.reason,
		Data: kind.data, Server: r.Kind == Server,
	}
}
