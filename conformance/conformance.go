// Package conformance judges any lane executable against the lane protocol,
// using the sample projects that the lane itself supplies.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Result is the outcome of one check. Err is nil if the lane passed it.
type Result struct {
	Check string
	Err   error
}

// Options adjust a run of the suite.
type Options struct {
	// Patience is how long the lane may take to answer or to exit. Default 20 s.
	Patience time.Duration
	// Only, when not empty, names the one check to run after the handshake and samples.
	Only string
}

// A check judges the lane on one sample.
type check struct {
	name  string
	judge func(*trial) error
}

var checks = []check{
	{"valid-shards", validShards},
	{"spans", spans},
	{"unique-ids", uniqueIDs},
	{"stable-ids", stableIDs},
	{"expected-facts", expectedFacts},
	{"determinism", determinism},
	{"incremental", incremental},
	{"deleted-files", deletedFiles},
	{"inline-content", inlineContent},
	{"empty-files", emptyFiles},
	{"broken-files", brokenFiles},
	{"non-utf8-files", nonUTF8Files},
	{"crlf-files", crlfFiles},
	{"byte-order-marks", byteOrderMarks},
	{"odd-paths", oddPaths},
	{"cancellation", cancellation},
	{"exit-with-host", exitWithHost},
}

// Run yields the result of each check as it ends. Nothing follows a failure of
// the first two, "handshake" and "samples", which all the others need.
func Run(ctx context.Context, executable string, options Options) iter.Seq[Result] {
	if options.Patience == 0 {
		options.Patience = 20 * time.Second
	}
	return func(yield func(Result) bool) {
		s := &subject{ctx: ctx, patience: options.Patience}
		if err := s.handshake(executable); !yield(Result{"handshake", err}) || err != nil {
			return
		}
		if err := s.fetchSamples(); !yield(Result{"samples", err}) || err != nil {
			return
		}
		for _, c := range checks {
			if (options.Only == "" || options.Only == c.name) && !yield(Result{c.name, s.judge(c)}) {
				return
			}
		}
	}
}

// subject is the lane under test.
type subject struct {
	ctx         context.Context
	patience    time.Duration
	executable  string
	description wire.Description
	samples     []wire.Sample
}

func (s *subject) launch() (*wire.Client, error) {
	return wire.Launch(s.ctx, s.executable, wire.Limits{Start: s.patience, Silence: s.patience})
}

func (s *subject) handshake(executable string) (err error) {
	if s.executable, err = filepath.Abs(executable); err != nil {
		return err
	}
	client, err := s.launch()
	if err != nil {
		return err
	}
	defer client.Close()
	if s.description, err = client.Describe(s.ctx); err != nil {
		return err
	}
	if want := "cascade-lane-" + s.description.Name; strings.TrimSuffix(filepath.Base(executable), ".exe") != want {
		return fmt.Errorf("the lane calls itself %q, so its executable must be named %s", s.description.Name, want)
	}
	return nil
}

func (s *subject) fetchSamples() error {
	client, err := s.launch()
	if err != nil {
		return err
	}
	defer client.Close()
	if s.samples, err = client.Samples(s.ctx); err != nil {
		return err
	}
	if len(s.samples) == 0 {
		return errors.New("the lane supplies no sample project to test it on")
	}
	for _, sample := range s.samples {
		if len(s.sources(sample.Files)) == 0 {
			return fmt.Errorf("no file of the sample %q matches the lane's sources", sample.Name)
		}
	}
	return nil
}

func (s *subject) judge(c check) error {
	for _, sample := range s.samples {
		scratch, err := os.MkdirTemp("", "cascade-conformance")
		if err != nil {
			return err
		}
		t := &trial{subject: s, sample: sample, scratch: scratch}
		err = c.judge(t)
		t.close()
		if err != nil {
			return fmt.Errorf("sample %q: %w", sample.Name, err)
		}
	}
	return nil
}
