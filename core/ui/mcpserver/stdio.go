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
	"golang.org/x/sync/semaphore"

	"github.com/cascade-graph/cascade/core/tools"
)

const (
	// maxMessageBytes leaves room beyond the bound on arguments, so that most
	// requests that pass that bound get the tool's own refusal.
	maxMessageBytes = 2 * tools.MaxRequestBytes
	maxRunningCalls = 64
	// maxPendingBytes bounds the messages that are read and not yet answered. Each also counts for its goroutine.
	maxPendingBytes = 256 << 20
	messageOverhead = 4 << 10
)

// A connection carries one message a line. The library's own stdio loop would
// do, but it reads lines of any length and cancels pending calls at end of input.
//
// The reader waits for no pending call, so it sees a cancellation as soon as that is sent.
type connection struct {
	server  *server.MCPServer
	pending pendingCalls
	// room counts the bytes of pending messages, and running the calls that are being worked on.
	room, running *semaphore.Weighted
	// unanswered is what must end before the connection does.
	unanswered sync.WaitGroup
	// lastQuick is closed once the quick messages so far have been answered. Only the reader uses the field.
	lastQuick chan struct{}
	// writing holds a token while a line is written. Unlike a mutex, it can be given up waiting for.
	writing chan struct{}

	out    io.Writer
	failed error
}

func newConnection(server *server.MCPServer, out io.Writer, room int64) *connection {
	c := &connection{
		server:    server,
		room:      semaphore.NewWeighted(room),
		running:   semaphore.NewWeighted(maxRunningCalls),
		lastQuick: make(chan struct{}),
		writing:   make(chan struct{}, 1),
		out:       out,
	}
	close(c.lastQuick)
	return c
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
			c.writing <- struct{}{}
			defer func() { <-c.writing }()
			return errors.Join(err, c.failed)
		}
	}
}

func (c *connection) read(ctx context.Context, in *bufio.Reader) error {
	defer c.unanswered.Wait()
	for {
		message, err := readLine(in)
		if len(message) > maxMessageBytes {
			reason := fmt.Sprintf("a message may take %d bytes", maxMessageBytes)
			c.send(mcp.NewJSONRPCError(idOf(message), mcp.INVALID_REQUEST, reason, nil))
		} else if len(bytes.TrimSpace(message)) > 0 {
			c.dispatch(ctx, message)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// dispatch has quick messages handled in the order they came, and the others beside them.
func (c *connection) dispatch(ctx context.Context, message []byte) {
	var request struct {
		ID     mcp.RequestId `json:"id"`
		Method mcp.MCPMethod `json:"method"`
		Params struct {
			Cancelled mcp.RequestId `json:"requestId"`
		} `json:"params"`
	}
	_ = json.Unmarshal(message, &request) // the server reports what does not parse
	if request.Method == mcp.MethodNotificationCancelled {
		c.pending.cancel(request.Params.Cancelled)
		return
	}
	size := int64(cap(message) + messageOverhead)
	if !c.room.TryAcquire(size) {
		if !request.ID.IsNil() {
			const reason = "too many requests are pending; send this one again when some are answered"
			c.send(mcp.NewJSONRPCError(request.ID, mcp.INTERNAL_ERROR, reason, nil))
		}
		return
	}
	ctx, finish := c.pending.start(ctx, request.ID)
	earlier := c.lastQuick
	handle := func() {
		defer c.room.Release(size)
		defer finish()
		<-earlier
		if request.Method == mcp.MethodToolsCall {
			if c.running.Acquire(ctx, 1) != nil {
				return
			}
			defer c.running.Release(1)
		}
		if response := c.server.HandleMessage(ctx, message); response != nil {
			c.answer(ctx, response, finish)
		}
	}
	switch request.Method {
	case mcp.MethodToolsCall:
		c.unanswered.Go(handle)
	case mcp.MethodSubscriptionsListen:
		go handle() // lasts as long as the connection
	default:
		answered := make(chan struct{})
		c.lastQuick = answered
		c.unanswered.Go(func() {
			defer close(answered)
			handle()
		})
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

func (c *connection) send(message any) { c.answer(context.Background(), message, func() {}) }

// answer sends a response unless its request is cancelled before its turn comes. It calls finish just before,
// since a client that has the response may use the id again.
func (c *connection) answer(ctx context.Context, response any, finish func()) {
	line := append(tools.Marshal(response), '\n')
	select {
	case c.writing <- struct{}{}:
		defer func() { <-c.writing }()
	case <-ctx.Done():
		return
	}
	if ctx.Err() == nil && c.failed == nil {
		finish()
		_, c.failed = c.out.Write(line)
	}
}
