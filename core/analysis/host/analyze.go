package host

import (
	"context"
	"fmt"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// Analyze runs a lane, starting it if need be. A lane that fails is stopped, so
// that the next run gets a new process. The error is a *LaneError, or that of ctx.
func (h *Host) Analyze(
	ctx context.Context,
	lane Executable,
	request *wire.AnalyzeRequest,
	receive func(*wire.AnalyzeResponse) error,
) error {
	a := newBudget(len(request.Files))
	for {
		client, reused, err := h.start(ctx, lane)
		began := time.Now()
		if err == nil {
			err = client.Analyze(ctx, request, func(response *wire.AnalyzeResponse) error {
				if err := a.spend(response); err != nil {
					return err
				}
				return receive(response)
			})
		}
		if err == nil {
			return nil
		}
		// A process that died while it was idle is no fault of this run.
		diedIdle := reused && a.messages == 0 && time.Since(began) < silenceLimit() && hasExited(client)
		h.Stop(lane)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case !diedIdle:
			return &LaneError{lane.Name, err}
		}
	}
}

func hasExited(client *wire.Client) bool {
	select {
	case <-client.Exited():
		return true
	default:
		return false
	}
}

// A budget bounds a run whose lane keeps talking and never ends. It grows
// with the project, and stays far above what a real one needs.
type budget struct {
	maxMessages, maxShards, maxMiB int
	messages, shards, bytes        int
}

func newBudget(files int) *budget {
	return &budget{
		maxMessages: 100_000 + 32*files,
		maxShards:   10_000 + 16*files,
		maxMiB:      256 + files/4,
	}
}

func (a *budget) spend(response *wire.AnalyzeResponse) error {
	a.messages++
	a.shards += len(response.Shards)
	for _, shard := range response.Shards {
		a.bytes += len(shard)
	}
	switch {
	case a.messages > a.maxMessages:
		return fmt.Errorf("it flooded the host with more than %d messages", a.maxMessages)
	case a.shards > a.maxShards:
		return fmt.Errorf("it flooded the host with more than %d shards", a.maxShards)
	case a.bytes>>20 >= a.maxMiB:
		return fmt.Errorf("it flooded the host with more than %d MiB of shards", a.maxMiB)
	}
	return nil
}
