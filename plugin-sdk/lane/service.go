package lane

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

type service struct {
	newLane func() Lane

	mutex  sync.Mutex
	memory *memory // nil before the first run, and after one that failed
}

// memory is what lasts from one run to the next.
type memory struct {
	lane  Lane
	setup wire.AnalyzeRequest // the request without its files and shards
	// sent holds the hash of each shard as this lane last made it.
	sent map[string]string
	// probes accumulate, because a kept shard still depends on what was looked at to make it.
	probes map[string]string
	// misleading asks for a new lane in the next run.
	misleading bool
}

func (s *service) Describe(context.Context) (Description, error) {
	description := s.newLane().Describe()
	description.Protocol = wire.ProtocolVersion
	return description, nil
}

func (s *service) Samples(context.Context) ([]Sample, error) {
	if sampler, ok := s.newLane().(Sampler); ok {
		return sampler.Samples(), nil
	}
	return nil, nil
}

func (s *service) Analyze(
	ctx context.Context, request *wire.AnalyzeRequest, send func(*wire.AnalyzeResponse) error,
) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	m := s.recall(request)
	s.memory = nil

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	run := newRun(ctx, fail, request, m, send)
	stopReporting := run.out.reportProgress()
	err := guard(func() error { return m.lane.Analyze(ctx, run) })
	stopReporting()
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	if err != nil {
		return err
	}
	if err := run.finish(); err != nil {
		return err
	}
	if !m.misleading {
		s.memory = m
	}
	return nil
}

// recall returns the last run's memory if it still holds for this request.
func (s *service) recall(request *wire.AnalyzeRequest) *memory {
	setup := wire.AnalyzeRequest{
		Root: request.Root, Roots: request.Roots, Settings: request.Settings,
		Dialect: request.Dialect, Libraries: request.Libraries,
	}
	if m := s.memory; m != nil && reflect.DeepEqual(m.setup, setup) && probesHold(m.probes, request) {
		return m
	}
	return &memory{lane: s.newLane(), setup: setup, probes: map[string]string{}}
}

func probesHold(probes map[string]string, request *wire.AnalyzeRequest) bool {
	for path, hash := range probes {
		if _, selected := wire.Find(request.Files, path); selected || hashOf(readFile(request.Root, path)) != hash {
			return false
		}
	}
	return true
}

func (m *memory) probeList() []wire.Probe {
	probes := make([]wire.Probe, 0, len(m.probes))
	for _, path := range slices.Sorted(maps.Keys(m.probes)) {
		probes = append(probes, wire.Probe{Path: path, Hash: m.probes[path]})
	}
	return probes
}
