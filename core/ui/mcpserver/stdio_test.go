package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// A client talks to a server whose one tool waits for release. Its pipes hold nothing, so a write that the
// server does not read ends the test as a deadlock.
type client struct {
	t       *testing.T
	in      *io.PipeWriter
	out     *json.Decoder
	release func()
}

func connect(t *testing.T, room int64) client {
	requests, in := io.Pipe()
	out, answers := io.Pipe()
	gate := make(chan struct{})
	conn := newConnection(server.NewMCPServer("test", "1"), answers, room)
	wait := func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		select {
		case <-gate:
		case <-ctx.Done():
		}
		return mcp.NewToolResultText("done"), nil
	}
	conn.server.AddTool(mcp.NewTool("wait"), wait)
	go func() { _ = answers.CloseWithError(conn.serve(t.Context(), requests)) }()
	return client{t, in, json.NewDecoder(out), func() { close(gate) }}
}

func (c client) send(format string, args ...any) {
	if _, err := fmt.Fprintf(c.in, `{"jsonrpc":"2.0",`+format+"}\n", args...); err != nil {
		c.t.Fatal(err)
	}
	synctest.Wait()
}

func (c client) call(id int) {
	c.send(`"id":%d,"method":"tools/call","params":{"name":"wait"}`, id)
}

func (c client) cancel(id int) {
	c.send(`"method":"notifications/cancelled","params":{"requestId":%d}`, id)
}

type answer struct {
	ID    int
	Error *struct{ Message string }
}

func (c client) next() (next answer) {
	if err := c.out.Decode(&next); err != nil {
		c.t.Fatal(err)
	}
	return next
}

// end closes the input, and returns the ids that get a result from here on.
func (c client) end() map[int]bool {
	_ = c.in.Close()
	answered := map[int]bool{}
	for c.out.More() {
		next := c.next()
		answered[next.ID] = next.Error == nil
	}
	return answered
}

func TestACancellationIsReadBehindAnyNumberOfCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const calls = 3 * maxRunningCalls
		c := connect(t, maxPendingBytes)
		for id := range calls {
			c.call(id)
		}
		for id := 0; id < calls; id += 2 {
			c.cancel(id)
		}
		c.release()
		answered := c.end()
		for id := range calls {
			if answered[id] != (id%2 == 1) {
				t.Errorf("call %d: answered is %v", id, answered[id])
			}
		}
	})
}

func TestACancellationIsReadWhileTheClientReadsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, maxPendingBytes)
		c.release()
		c.call(1)
		c.call(2)
		c.send(`"id":3,"method":"ping"`)
		c.cancel(2)
		if answered := c.end(); len(answered) != 2 || !answered[1] || !answered[3] {
			t.Errorf("answered %v, want 1 and 3", answered)
		}
	})
}

func TestACallPastThePendingBytesIsRefusedUntilThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const room = 3
		c := connect(t, room*(messageOverhead+1000))
		for id := range room + 1 {
			c.call(id)
		}
		if refused := c.next(); refused.ID != room || !strings.Contains(refused.Error.Message, "too many requests") {
			t.Errorf("the first answer is %+v", refused)
		}
		c.cancel(0)
		c.call(9)
		c.release()
		if answered := c.end(); len(answered) != room || !answered[1] || !answered[2] || !answered[9] {
			t.Errorf("answered %v, want 1, 2 and 9", answered)
		}
	})
}
