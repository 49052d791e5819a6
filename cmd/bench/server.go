package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A server is `cascade mcp` with a client connected.
type server struct {
	session *mcp.ClientSession
	pid     int
}

func (p project) serve() (*server, error) {
	command := p.command("mcp")
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		return nil, err
	}
	return &server{session, command.Process.Pid}, nil
}

// ask fails unless the answer is current and holds want, so that no stale answer is ever timed.
func (s *server) ask(tool string, arguments map[string]any, want string) error {
	result, err := s.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err
	}
	var answer string
	if text, ok := result.Content[0].(*mcp.TextContent); ok {
		answer = text.Text
	}
	if result.IsError || !strings.Contains(answer, want) || !strings.Contains(answer, `"freshness":"current"`) {
		return fmt.Errorf("%s gave no current answer with %s: %.500s", tool, want, answer)
	}
	return nil
}

// awaitQuiet returns once the server and its lanes have used no processor time for a while.
func (s *server) awaitQuiet() {
	for before := time.Duration(-1); cpuTime(s.pid) != before; time.Sleep(time.Second) {
		before = cpuTime(s.pid)
	}
}
