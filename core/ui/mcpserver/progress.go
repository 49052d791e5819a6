package mcpserver

import (
	"fmt"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cascade-graph/cascade/core/state/project"
)

const reportEvery = 250 * time.Millisecond

// A reporter tells a client that asked for progress about the refresh that its call waits for.
type reporter struct {
	conn *connection

	mu    sync.Mutex
	token mcp.ProgressToken // nil when nothing is to be sent
	sent  int
	stage string
	next  time.Time
}

// report counts notifications instead of files: the protocol wants a figure
// that only grows, and the files start again with each stage and pass.
func (r *reporter) report(progress project.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.token == nil || progress.Stage == r.stage && time.Now().Before(r.next) {
		return
	}
	r.sent++
	r.stage, r.next = progress.Stage, time.Now().Add(reportEvery)
	message := progress.Stage
	if progress.Total > 0 {
		message += fmt.Sprintf(" %d/%d", progress.Done, progress.Total)
	}
	r.conn.send(mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{
		Method: string(mcp.MethodNotificationProgress),
		Params: mcp.NotificationParams{AdditionalFields: map[string]any{"progressToken": r.token, "progress": r.sent, "message": message}},
	}})
}

// stop ends the reports, as none may follow the call's answer.
func (r *reporter) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.token = nil
}
