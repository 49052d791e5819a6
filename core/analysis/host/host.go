package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A LaneError is the failure of one lane.
type LaneError struct {
	Lane string
	Err  error
}

func (e *LaneError) Error() string { return fmt.Sprintf("the lane %s failed: %v", e.Lane, e.Err) }

func (e *LaneError) Unwrap() error { return e.Err }

// A Host keeps lanes running between runs. The zero value is ready. Calls for
// different lanes may be concurrent.
type Host struct {
	mu sync.Mutex
	// Both maps are by build.
	running   map[string]*wire.Client
	described map[string]described
	// ending counts the processes that Release has left to end.
	ending sync.WaitGroup
}

type described struct {
	description wire.Description
	err         error
}

// Describe asks one lane what it wants, unless that is known. A lane that could
// not answer is not asked again until its executable changes, unless it was interrupted.
func (h *Host) Describe(ctx context.Context, lane Executable) (wire.Description, error) {
	h.mu.Lock()
	known, asked := h.described[lane.Build]
	h.mu.Unlock()
	if asked {
		return known.description, known.err
	}
	client, _, err := h.start(ctx, lane)
	if err == nil {
		known.description, err = client.Describe(ctx)
	}
	if err == nil && known.description.Name != lane.Name {
		err = fmt.Errorf(
			"it calls itself %q, which is not what follows %q in its file name",
			known.description.Name,
			executablePrefix,
		)
	}
	if err != nil {
		h.Stop(lane)
		known.err = &LaneError{lane.Name, fmt.Errorf("%s could not describe itself: %w", lane.Path, err)}
	}
	if ctx.Err() != nil {
		return wire.Description{}, ctx.Err()
	}
	if !wire.Interrupted(err) {
		h.remember(lane, known)
	}
	return known.description, known.err
}

func (h *Host) remember(lane Executable, known described) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.described == nil {
		h.described = map[string]described{}
	}
	h.described[lane.Build] = known
}

const descriptionsEntry = "descriptions"

// DescribeAll starts only the lanes whose descriptions are not in the cache.
func (h *Host) DescribeAll(ctx context.Context, lanes []Executable, cache store.Cache) ([]wire.Description, error) {
	var cached map[string]wire.Description
	_ = json.Unmarshal(cache.Read(descriptionsEntry), &cached) // damage is a miss
	descriptions, failures := make([]wire.Description, len(lanes)), make([]error, len(lanes))
	var asking sync.WaitGroup
	for i, lane := range lanes {
		var hit bool
		descriptions[i], hit = cached[lane.Build]
		if !hit || descriptions[i].Protocol != wire.ProtocolVersion {
			delete(cached, lane.Build)
			asking.Go(func() { descriptions[i], failures[i] = h.Describe(ctx, lane) })
		}
	}
	asking.Wait()
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(lanes, func(lane Executable) bool { return cached[lane.Build].Name == "" }) {
		cached = map[string]wire.Description{}
		for i, lane := range lanes {
			cached[lane.Build] = descriptions[i]
		}
		content, _ := json.Marshal(cached) // plain data always has a JSON form
		cache.Write(descriptionsEntry, content)
	}
	return descriptions, nil
}

// start returns the lane's process, and whether it was running already.
func (h *Host) start(ctx context.Context, lane Executable) (client *wire.Client, reused bool, err error) {
	h.mu.Lock()
	client = h.running[lane.Build]
	h.mu.Unlock()
	if client != nil {
		return client, true, nil
	}
	silence := silenceLimit()
	client, err = wire.Launch(ctx, lane.Path, wire.Limits{Start: min(silence, startLimit), Silence: silence})
	if err != nil {
		return nil, false, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.running == nil {
		h.running = map[string]*wire.Client{}
	}
	// A check may ask for a description while the warm-up is starting that lane.
	if first := h.running[lane.Build]; first != nil {
		client.Close()
		return first, true, nil
	}
	h.running[lane.Build] = client
	return client, false, nil
}

const startLimit = 10 * time.Second

// silenceLimit is how long a lane may say nothing.
func silenceLimit() time.Duration {
	if limit, err := time.ParseDuration(os.Getenv("CASCADE_LANE_TIMEOUT")); err == nil && limit > 0 {
		return limit
	}
	return time.Minute
}

// Stop ends one lane's process, if it has one.
func (h *Host) Stop(lane Executable) {
	var stopping sync.WaitGroup
	h.stop(&stopping, lane.hasBuild)
	stopping.Wait()
}

// Release is Stop without the wait, which is long for a process with much memory to give back.
func (h *Host) Release(lane Executable) { h.stop(&h.ending, lane.hasBuild) }

func (e Executable) hasBuild(build string) bool { return e.Build == build }

// Close ends every process, and waits for those that were released.
func (h *Host) Close() {
	h.StopAllBut()
	h.ending.Wait()
}

// StopAllBut ends every process but those of these lanes.
func (h *Host) StopAllBut(keep ...Executable) {
	var stopping sync.WaitGroup
	defer stopping.Wait()
	h.stop(&stopping, func(build string) bool {
		return !slices.ContainsFunc(keep, func(lane Executable) bool { return lane.Build == build })
	})
}

// stop starts to end the chosen processes, as tasks of a group.
func (h *Host) stop(stopping *sync.WaitGroup, chosen func(build string) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.running, func(build string, client *wire.Client) bool {
		if chosen(build) {
			stopping.Go(client.Close)
		}
		return chosen(build)
	})
}
