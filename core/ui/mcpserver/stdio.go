package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"golang.org/x/sync/errgroup"

	"github.com/cascade-graph/cascade/core/tools"
)

const (
	// maxMessageBytes leaves room beyond the bound on arguments, so that most
	// requests that pass that bound get the tool's own refusal.
	maxMessageBytes = 2 * tools.MaxRequestBytes
	maxPendingCalls = 64
)

// A connection carries one message a line. The library's own stdio loop would
// do, but it reads lines of any length and cancels pending calls at end of input.
type connection struct {
	server  *server.MCPServer
	pending pendingCalls

	mu     sync.Mutex
	out    io.Writer
	failed error
}

func (c *connection) serve(ctx context.Context, in io.Reader) error {
	session := server.NewInProcessSession("stdio", nil)
	if err := c.server.RegisterSession(ctx, session); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(c.server.WithContext(ctx, session))
	defer cancel()
	ended := make(chan error, 1)
	go func() { ended <- c.read(ctx, bufio.NewReader(in)) }()
	for {
		select {
		case notification := <-session.ClientNotifications():
			c.send(notification)
		case <-ctx.Done():
			return nil
		case err := <-ended:
			c.mu.Lock()
			defer c.mu.Unlock()
			return errors.Join(err, c.failed)
		}
	}
}

func (c *connection) read(ctx context.Context, in *bufio.Reader) error {
	var calls errgroup.Group
	calls.SetLimit(maxPendingCalls)
	for {
		message, err := readLine(in)
		if len(message) > maxMessageBytes {
			c.send(mcp.NewJSONRPCError(idOf(message), mcp.INVALID_REQUEST, fmt.Sprintf("a message may take %d bytes", maxMessageBytes), nil))
		} else if len(bytes.TrimSpace(message)) > 0 {
			c.dispatch(ctx, message, &calls)
		}
		if errors.Is(err, io.EOF) {
			return calls.Wait()
		} else if err != nil {
			return errors.Join(err, calls.Wait())
		}
	}
}

// dispatch handles quick messages in the order they came, and lets the others run beside them.
func (c *connection) dispatch(ctx context.Context, message []byte, calls *errgroup.Group) {
	var request struct {
		ID     mcp.RequestId `json:"id"`
		Method mcp.MCPMethod `json:"method"`
		Params struct {
			Cancelled mcp.RequestId `json:"requestId"`
		} `json:"params"`
	}
	_ = json.Unmarshal(message, &request) // the server reports what does not parse
	ctx, finish := c.pending.start(ctx, request.ID)
	handle := func() {
		response := c.server.HandleMessage(ctx, message)
		isWanted := ctx.Err() == nil
		finish()
		if response != nil && isWanted {
			c.send(response)
		}
	}
	switch request.Method {
	case mcp.MethodToolsCall:
		calls.Go(func() error { handle(); return nil })
	case mcp.MethodSubscriptionsListen:
		go handle() // lasts as long as the connection
	case mcp.MethodNotificationCancelled:
		c.pending.cancel(request.Params.Cancelled)
		finish()
	default:
		handle()
	}
}

// readLine keeps only a little more of a line than a message may take.
func readLine(in *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxMessageBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// idOf finds the id in the start of a message, so that the client can match the refusal to its request.
func idOf(start []byte) mcp.RequestId {
	var id mcp.RequestId
	decoder := json.NewDecoder(bytes.NewReader(start))
	for _, err := decoder.Token(); err == nil; err = decoder.Decode(new(json.RawMessage)) {
		if key, _ := decoder.Token(); key == "id" {
			_ = decoder.Decode(&id) // stays null
			break
		}
	}
	return id
}

func (c *connection) send(message any) {
	line := append(tools.Marshal(message), '\n')
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failed == nil {
		_, c.failed = c.out.Write(line)
	}
}
