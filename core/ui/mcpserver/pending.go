package mcpserver

import (
	"context"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// pendingCalls knows each request from the moment that it is read. The library learns of one only once its
// goroutine runs, so it could miss a cancellation that follows at once; and it answers those that it cancels.
type pendingCalls struct{ cancels sync.Map }

// start returns the context of a request, and what to call once it has been handled.
func (p *pendingCalls) start(ctx context.Context, id mcp.RequestId) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	p.cancels.LoadOrStore(id.String(), &cancel) // of two with one id, the library refuses the second
	return ctx, func() {
		p.cancels.CompareAndDelete(id.String(), &cancel)
		cancel()
	}
}

// cancel ignores an id that is unknown or has been answered, as the protocol asks.
func (p *pendingCalls) cancel(id mcp.RequestId) {
	found, _ := p.cancels.Load(id.String())
	if cancel, ok := found.(*context.CancelFunc); ok && !id.IsNil() {
		(*cancel)()
	}
}
