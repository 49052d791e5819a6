// Package library describes what library functions do, as rows of data.
//
// A lane follows a project's own code, but stops at a call into a library, whose source it does not have. A Row says
// what such a call means: that pg's query runs its first argument as SQL, or that node-cron's schedule registers its
// second as a job. Each lane embeds rows for the libraries that it knows, and a project's profile adds more in the same
// form, for outside packages or for the project's own functions.
//
// A row has three parts. Library and Path select the function. Role says what it does. The remaining fields say where
// the call has each thing that the role needs, as a Source such as "arg0" or "arg1.url". A row holds patterns and
// positions only, so one from an untrusted repository can name no program to run and no place to write.
//
// A Table finds the rows for a call. What a row then leads to is the lane's business.
package library

import (
	"encoding/json"
	"strings"
)

// A Row says what one library function, or a family of them, does.
type Row struct {
	// Library is a package, a class, or a file of the project. Here and in Path, "*" stands for any text and "{a,b}"
	// for either of a and b.
	Library string `json:"library" msgpack:"library"`
	// Path leads from the library to the function. It is empty for a library that is itself the function.
	Path string `json:"path,omitempty" msgpack:"path,omitempty"`
	Role Role   `json:"role" msgpack:"role"`

	// Text is the SQL.
	Text Source `json:"text,omitempty" msgpack:"text,omitempty"`
	// Method, URL and Base are those of a route or request. Base goes in front of URL.
	Method Source `json:"method,omitempty" msgpack:"method,omitempty"`
	URL    Source `json:"url,omitempty" msgpack:"url,omitempty"`
	Base   Source `json:"base,omitempty" msgpack:"base,omitempty"`
	// Handler is the function that is registered or run.
	Handler Source `json:"handler,omitempty" msgpack:"handler,omitempty"`
	// Topic is the queue, event or schedule.
	Topic Source `json:"topic,omitempty" msgpack:"topic,omitempty"`
	// From is the value that the function gives back.
	From Source `json:"from,omitempty" msgpack:"from,omitempty"`
	// Moves say what it does with values.
	Moves Moves `json:"moves,omitempty" msgpack:"moves,omitempty"`

	// Dialect is that of the SQL, where the library speaks only one.
	Dialect string `json:"dialect,omitempty" msgpack:"dialect,omitempty"`
	// Kind is the kind of entry for Listen, what the library does for Unread, and Async or nothing for Runs.
	Kind string `json:"kind,omitempty" msgpack:"kind,omitempty"`
	// Name is what answers call the library or client.
	Name string `json:"name,omitempty" msgpack:"name,omitempty"`
	// ClassAnnotation, on the class of an annotated method, holds the Topic of a listener or the Base of a route.
	ClassAnnotation string `json:"classAnnotation,omitempty" msgpack:"classAnnotation,omitempty"`
}

// Annotation is the Path of a library that is an annotation on the handler.
const Annotation = "@"

// Async is the Kind of a Runs row whose function returns at once, and leaves Handler to a queue or another thread.
const Async = "async"

// A Role is what a function does.
type Role string

// The roles.
const (
	SQL      Role = "sql"      // runs Text as SQL
	Route    Role = "route"    // serves Method and URL with Handler
	Request  Role = "request"  // sends an HTTP request
	Send     Role = "send"     // sends a message to Topic
	Listen   Role = "listen"   // has Handler called for Topic
	Runs     Role = "runs"     // calls Handler, now or later
	Inspects Role = "inspects" // never calls what it is given
	Copy     Role = "copy"     // returns From, or something that stands for it
	Values   Role = "values"   // does with values what Moves say
	Unread   Role = "unread"   // the library matters, and the lane cannot read its use
)

// String returns the row as a profile spells it.
func (r Row) String() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // a struct of strings always encodes
	return strings.TrimSpace(text.String())
}

// Remedy words the advice to add the row, given what must hold for it to be right.
func (r Row) Remedy(condition string) string {
	return "if " + condition + ", add " + r.String() + ` to "libraries" in the profile`
}
