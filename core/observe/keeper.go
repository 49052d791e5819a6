package observe

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/cascade-graph/cascade/core/observe/capture"
	"github.com/cascade-graph/cascade/core/observe/evidence"
)

// A Keeper stores what a session shows in the project at Root.
type Keeper struct {
	*Session
	Root string

	// mu guards the session while traces are being received.
	mu sync.Mutex
	// kept is the last report that was stored.
	kept *Report
}

// Keep stores the session's report, in place of any that it stored before.
func (k *Keeper) Keep(ctx context.Context) (*Report, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.kept != nil && k.kept.Read.Spans == k.read.Spans && k.kept.Read.Malformed == k.read.Malformed {
		return k.kept, nil
	}
	report, err := k.Report(ctx)
	if err != nil {
		return nil, err
	}
	err = evidence.Update(ctx, k.Root, func(file *evidence.File) {
		if k.kept != nil {
			file.Withdraw(k.kept.Sources)
		}
		file.Add(report.Sources)
	})
	if err == nil {
		k.kept = report
	}
	return report, err
}

// Listen receives traces on a port of loopback until ctx ends. It keeps them as it goes, so that answers have them
// at once and a kill loses little.
func (k *Keeper) Listen(ctx context.Context, port int, ready func(url string), progress func(Read)) (*Report, error) {
	// Nobody should exercise an application only to learn that nothing could be stored.
	if _, err := k.Keep(ctx); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	const patience = 10 * time.Second
	server := &http.Server{Handler: &capture.Receiver{Sink: k.Session, Lock: &k.mu}, ReadHeaderTimeout: patience}
	go func() { _ = server.Serve(listener) }() // it ends with Shutdown
	ready("http://" + listener.Addr().String())
	err = k.keepUntilDone(ctx, progress)

	ctx = context.WithoutCancel(ctx)
	closing, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if server.Shutdown(closing) != nil {
		_ = server.Close()
	}
	if err != nil {
		return nil, err
	}
	return k.Keep(ctx)
}

// keepUntilDone spends at most a tenth of its time on reports, each of which goes over all the spans so far.
func (k *Keeper) keepUntilDone(ctx context.Context, progress func(Read)) error {
	for pause := time.Second; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		start := time.Now()
		report, err := k.Keep(ctx)
		if errors.Is(err, context.Canceled) {
			return nil
		} else if err != nil {
			return err
		}
		progress(report.Read)
		pause = max(time.Second, 9*time.Since(start))
	}
}
