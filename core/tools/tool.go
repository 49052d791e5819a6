// Package tools is the query layer: what a tool is, how its arguments are
// checked, and how its answer is paged and wrapped. MCP, the command line and
// the viewer all call a Service, so they give the same bytes.
package tools

import (
	"context"
	"io"
	"reflect"

	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// A Tool is one question that can be asked of a project. Make it with Define.
type Tool struct {
	Name string
	// Command is its place on the command line, such as "code search".
	Command string
	// Summary is one short line for a person's help.
	Summary string
	// Description tells an agent when to use it. All of tools/list shares 12,000 bytes.
	Description string
	// Params are its own arguments; the paging ones and project are added.
	Params []Param
	// Structure marks a tool that answers from the uncalibrated structure index.
	Structure bool
	// OwnBudget marks a tool that gives maxBytes a meaning of its own.
	OwnBudget bool
	// TextBytes is the budget of a brief answer, where that is not the usual one.
	TextBytes int
	// Formats are the values of --format beside text, brief and json.
	Formats map[string]Format

	answer reflect.Type
	run    func(*Call) (Answer, error)
}

// A Format writes a response in some notation.
type Format func(io.Writer, *Response) error

// An Answer is a pointer to a struct that encodes as the `answer` object. Each
// of its lists, embedded structs included, is a *Page field tagged omitempty.
type Answer interface {
	// Print writes it for a person, once its pages have been cut.
	Print(*term.Printer)
}

// A Finding is an Answer whose verdict decides its command's exit code.
type Finding interface {
	Outcome() verdict.Verdict
}

// Define completes a tool with the function that answers it.
func Define[A Answer](tool Tool, run func(*Call) (A, error)) *Tool {
	tool.answer = reflect.TypeFor[A]().Elem()
	tool.run = func(call *Call) (Answer, error) { return run(call) }
	return &tool
}

// A Call is one request to a tool, with checked arguments.
type Call struct {
	Args
	Context  context.Context
	Project  Project
	Progress func(project.Progress)

	tool     *Tool
	format   string
	snapshot *project.Snapshot
	limits   []Limit
}

// A Project is what tools need of a *project.Project.
type Project interface {
	Name() string
	Root() string
	Snapshot(context.Context, func(project.Progress)) (*project.Snapshot, error)
	Compare(ctx context.Context, ref string, progress func(project.Progress)) (*project.Comparison, error)
	Status() project.Status
	Files(context.Context) (files, output []string, err error)
	MatchesSaved(context.Context) bool
}

// Snapshot waits for the current generation and makes it the answer's basis.
func (c *Call) Snapshot() (*project.Snapshot, error) {
	snapshot, err := c.Project.Snapshot(c.Context, c.Progress)
	if err == nil && c.tool.Structure {
		err = snapshot.VerifyStructure()
	}
	if err != nil {
		return nil, err
	}
	c.Use(snapshot)
	return snapshot, nil
}

// Compare holds the working tree against the merge base of ref, and makes the former the answer's basis.
func (c *Call) Compare(ref string) (*project.Comparison, error) {
	comparison, err := c.Project.Compare(c.Context, ref, c.Progress)
	if err != nil {
		return nil, err
	}
	c.Use(comparison.Head)
	for _, reason := range comparison.Uncompared {
		c.Note(Limit{Kind: "uncompared-root", Message: "An extra root or a submodule was not compared as asked.", Examples: []string{reason}})
	}
	return comparison, nil
}

// Use makes a snapshot that was got in another way the answer's basis.
func (c *Call) Use(snapshot *project.Snapshot) { c.snapshot = snapshot }

// Note adds to what the answer could not see.
func (c *Call) Note(limits ...Limit) { c.limits = append(c.limits, limits...) }
