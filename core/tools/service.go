package tools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/state/project"
)

// A Service answers calls to some tools over one or more projects. It is safe for concurrent use.
type Service struct {
	tools    []*Tool
	projects []Project
	names    []string
	// Format is that of a call that names none. Empty stands for JSON.
	Format string
}

// NewService returns the Service of these tools.
func NewService[P Project](tools []*Tool, projects ...P) *Service {
	s := &Service{tools: tools}
	bearers := map[string]int{}
	for _, p := range projects {
		bearers[p.Name()]++
	}
	for i, p := range projects {
		name := p.Name()
		if bearers[name] > 1 {
			name = cmp.Or(filepath.ToSlash(p.Root()), fmt.Sprintf("%s-%d", name, i+1))
		}
		s.projects, s.names = append(s.projects, p), append(s.names, name)
	}
	return s
}

// Tools returns the tools in the catalog's order.
func (s *Service) Tools() []*Tool { return s.tools }

// Projects returns the values that the project argument takes: each project's
// name or, where two have one name, its folder or a pack's place in the order.
func (s *Service) Projects() []string { return s.names }

// Call runs a tool on a JSON object of arguments, which may be empty. A failure
// is a Response too. Progress may be nil.
func (s *Service) Call(ctx context.Context, name string, arguments []byte, progress func(project.Progress)) *Response {
	call := &Call{Context: ctx, Progress: progress}
	response, err := s.call(call, name, arguments)
	if err != nil {
		response = &Response{Error: AsError(err)}
	}
	response.Format = s.formatOf(call)
	return response
}

func (s *Service) formatOf(call *Call) string { return cmp.Or(call.String("format"), s.Format, JSON) }

// Text, as a Service's Format, is for a person: limit bounds its lists, and nothing its bytes.
const Text = "text"

func (s *Service) cut(call *Call, response *Response) (err error) {
	format, limit := s.formatOf(call), call.Int("limit")
	if format == Brief && !call.given["limit"] {
		limit = MaxLimit
	}
	response.windows, err = openWindows(response.Answer, call.Args, limit)
	if err == nil && format == JSON {
		err = fit(response.Answer, response.windows, call.Args)
	}
	return err
}

func (s *Service) call(call *Call, name string, arguments []byte) (_ *Response, err error) {
	i := slices.IndexFunc(s.tools, func(t *Tool) bool { return t.Name == name })
	if i < 0 {
		return nil, Errorf(BadArgument, "there is no tool %q", Clip(name))
	}
	call.tool = s.tools[i]
	if call.Args, err = call.tool.parseArgs(arguments); err != nil {
		return nil, err
	}
	if call.Project, err = s.project(call.String("project")); err != nil {
		return nil, err
	}
	call.format = s.formatOf(call)
	answer, err := call.tool.run(call)
	if err != nil {
		return nil, err
	}
	response := call.respond(answer)
	if finding, ok := answer.(Finding); ok {
		response.Outcome = finding.Outcome()
	}
	if call.tool.OwnBudget {
		return response, nil
	}
	return response, s.cut(call, response)
}

func (s *Service) project(name string) (Project, error) {
	served := strings.Join(s.names, ", ")
	if name == "" {
		if len(s.projects) == 1 {
			return s.projects[0], nil
		}
		return nil, Errorf(BadArgument, "several projects are served, so `project` is required").Try("give one of: %s", served)
	}
	for i, p := range s.projects {
		if name == s.names[i] || name == p.Root() {
			return p, nil
		}
	}
	return nil, Errorf(BadArgument, "no project %q is served", Clip(name)).Try("give one of: %s", served)
}
