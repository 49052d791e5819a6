package wire_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// misbehaving is a lane that does what its name says.
type misbehaving string

func (m misbehaving) Describe(context.Context) (wire.Description, error) {
	return wire.Description{Name: "x", Version: "1", Protocol: wire.ProtocolVersion, Sources: []string{"*"}}, nil
}

func (m misbehaving) Samples(context.Context) ([]wire.Sample, error) { return nil, nil }

func (m misbehaving) Analyze(_ context.Context, _ *wire.AnalyzeRequest, send func(*wire.AnalyzeResponse) error) error {
	switch m {
	case "crashes":
		panic("out of cheese")
	case "exits":
		fmt.Fprintln(os.Stderr, "no licence")
		os.Exit(3)
	case "hangs":
		time.Sleep(time.Hour)
	case "spins":
		for {
			runtime.Gosched()
		}
	case "ponders":
		for start := time.Now(); time.Since(start) < 3*time.Second; {
			runtime.Gosched()
		}
	case "floods":
		for range 1000 {
			fmt.Println(strings.Repeat("blah ", 1000))
		}
		time.Sleep(time.Hour)
	case "overflows":
		return send(&wire.AnalyzeResponse{Shards: [][]byte{make([]byte, wire.MaxMessageBytes)}})
	case "trails-off":
		return nil
	case "fails":
		return io.ErrNoProgress
	}
	return send(&wire.AnalyzeResponse{Done: &wire.Outcome{}})
}

func TestMain(m *testing.M) {
	if behaviour, isLane := strings.CutPrefix(filepath.Base(os.Args[0]), "lane-"); isLane {
		wire.Serve(misbehaving(behaviour))
		return
	}
	os.Exit(m.Run())
}

func laneThat(t *testing.T, behaviour string) string {
	t.Helper()
	self, err := os.Executable()
	link := filepath.Join(t.TempDir(), "lane-"+behaviour)
	if err == nil {
		err = os.Symlink(self, link)
	}
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func analyze(ctx context.Context, client *wire.Client) error {
	return client.Analyze(ctx, &wire.AnalyzeRequest{}, func(*wire.AnalyzeResponse) error { return nil })
}

func TestAFailedRunNamesItsCause(t *testing.T) {
	for behaviour, want := range map[string]string{
		"crashes":    "exit status 2); its last words:\npanic: out of cheese",
		"exits":      "exit status 3); its last words:\nno licence",
		"hangs":      "said nothing for 1s",
		"floods":     "flooded its output",
		"overflows":  "oversized",
		"trails-off": "without its done message",
		"fails":      io.ErrNoProgress.Error(),
	} {
		t.Run(behaviour, func(t *testing.T) {
			limits := wire.Limits{Output: 1 << 20}
			if behaviour == "hangs" {
				limits.Silence = time.Second
			}
			client, err := wire.Launch(t.Context(), laneThat(t, behaviour), limits)
			if err != nil {
				t.Fatal(err)
			}
			defer client.Close()
			if err := analyze(t.Context(), client); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %.300v, want %q", err, want)
			}
		})
	}
}

func TestAFailedStartNamesItsCause(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'no such module' >&2; exit 3":             "exit status 3); its last words:\nno such module",
		"echo hello; sleep 60":                          `no lane handshake: "hello\n"`,
		"echo '1|7|unix|/none|grpc'; sleep 60":          "version 7, and this Cascade speaks version 1",
		"echo '1|1|tcp|127.0.0.1:1|grpc'; sleep 60":     "must use a Unix socket",
		"printf 'a\\033[2Jb' >&2; sleep 60 & sleep 60 ": "no handshake within 1s; its last words:\na[2Jb",
	} {
		executable := filepath.Join(t.TempDir(), "lane")
		if err := os.WriteFile(executable, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		if _, err := wire.Launch(t.Context(), executable, wire.Limits{Start: time.Second}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
	if _, err := wire.Launch(t.Context(), filepath.Join(t.TempDir(), "absent"), wire.Limits{}); err == nil {
		t.Error("an absent executable was launched")
	}
}

func TestARunningLaneHasNoSocketForOthersToReach(t *testing.T) {
	executable, temp := laneThat(t, "works"), t.TempDir()
	t.Chdir(temp)
	t.Setenv("TMPDIR", temp)
	client, err := wire.Launch(t.Context(), executable, wire.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v is left in the temporary folder", left)
	}
	if err := analyze(t.Context(), client); err != nil {
		t.Error(err)
	}
}

func TestALaneAtWorkIsNotSilentButCannotSpinForEver(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says what a process is doing")
	}
	run := func(behaviour string, silence time.Duration) error {
		client, err := wire.Launch(t.Context(), laneThat(t, behaviour), wire.Limits{Silence: silence})
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		return analyze(t.Context(), client)
	}
	if err := run("ponders", time.Second); err != nil {
		t.Errorf("a busy lane was stopped: %v", err)
	}
	if err := run("spins", 100*time.Millisecond); !wire.Interrupted(err) || !strings.Contains(err.Error(), "within 1s") {
		t.Errorf("a spinning lane gave %v", err)
	}
}
