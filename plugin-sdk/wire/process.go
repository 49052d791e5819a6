package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// process runs a lane for go-plugin. Its stock runner would hand the lane the
// host's standard input, which under MCP is the protocol, and let it outlive the host.
type process struct {
	command   *exec.Cmd
	lifeline  io.Closer
	handshake io.ReadCloser
	output    lastWords
	exited    chan struct{}

	mutex   sync.Mutex
	kill    func() // nil until it has started
	stopped bool
	cause   error // why the host stopped it, or how it ended by itself
}

func newProcess(executable string, outputLimit int) *process {
	p := &process{command: exec.Command(executable), exited: make(chan struct{})}
	// Never the analysed repository, where an interpreter might pick up code.
	p.command.Dir = filepath.Dir(executable)
	p.command.SysProcAttr = laneAttributes()
	p.command.WaitDelay = time.Second
	p.output.limit = outputLimit
	p.output.flooded = func() { p.stop(fmt.Errorf("flooded its output with more than %d bytes", outputLimit)) }
	return p
}

func (p *process) Start(context.Context) error {
	lifeline, err := p.command.StdinPipe()
	if err != nil {
		return err
	}
	stdout, stdoutWriter := io.Pipe()
	handshake, handshakeWriter := io.Pipe()
	p.lifeline, p.handshake = lifeline, handshake
	p.command.Stdout, p.command.Stderr = stdoutWriter, &p.output
	go p.relayHandshake(stdout, handshakeWriter)

	started := make(chan error)
	go func() {
		// The signal on a parent's death is tied to the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		defer func() { _ = stdoutWriter.Close() }()
		err := p.start()
		started <- err
		if err == nil {
			_ = p.command.Wait() // its outcome is in ProcessState
			p.stop(ending(p.command.ProcessState))
		}
	}()
	return <-started
}

func (p *process) start() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stopped {
		return errors.New("stopped before it started")
	}
	if err := p.command.Start(); err != nil {
		return err
	}
	p.kill = confine(p.command.Process)
	return nil
}

// An interruption ended a lane from outside, and so says nothing certain about the next try.
type interruption struct{ error }

// Interrupted reports whether a lane failed because it was killed or ran out of time, and not by its own act.
func Interrupted(err error) bool { return errors.As(err, new(interruption)) }

func ending(state *os.ProcessState) error {
	// A shell that wraps a lane reports a signal as 128 and its number.
	const signalled = 128
	err := fmt.Errorf("its process ended (%s)", state)
	if !state.Exited() || state.ExitCode() > signalled {
		return interruption{err}
	}
	return err
}

func (p *process) activity() activity {
	p.mutex.Lock()
	running := p.kill != nil
	p.mutex.Unlock()
	if !running {
		return activity{busy: true} // the host has yet to start it
	}
	return activityOf(p.ID())
}

// relayHandshake passes the first line to go-plugin and keeps the rest as last words.
func (p *process) relayHandshake(stdout io.Reader, handshake io.WriteCloser) {
	reader := bufio.NewReader(stdout)
	line, _ := reader.ReadSlice('\n')
	if err := checkHandshake(string(line)); err != nil {
		p.stop(err)
	} else if len(line) > 0 {
		_, _ = handshake.Write(line)
	}
	_ = handshake.Close()
	_, _ = io.Copy(&p.output, reader)
}

func checkHandshake(line string) error {
	fields := strings.Split(strings.TrimSpace(line), "|")
	switch {
	case line == "":
		return nil // it exited, and its status says more
	case len(fields) < 5:
		return fmt.Errorf("its first line is no lane handshake: %.200q", line)
	case fields[1] != strconv.Itoa(ProtocolVersion):
		return protocolMismatch(fields[1])
	case mutualTLS && (len(fields) < 6 || fields[5] == ""):
		return errors.New("its handshake has no certificate; on Windows a lane must use mutual TLS")
	case !mutualTLS && fields[2] != "unix":
		return fmt.Errorf(
			"it listens on %.20q, where other users could reach it; a lane must use a Unix socket",
			fields[2],
		)
	}
	return nil
}

// stop kills the lane and whatever it started. The first cause stands.
func (p *process) stop(cause error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stopped {
		return
	}
	p.stopped, p.cause = true, cause
	if p.kill != nil {
		p.kill()
	}
}

// explain prefers the reason that the process ended to the error that this caused.
func (p *process) explain(err error) error {
	p.mutex.Lock()
	if p.cause != nil {
		err = p.cause
	}
	p.mutex.Unlock()
	if words := p.output.String(); words != "" {
		return fmt.Errorf("%w; its last words:\n%s", err, words)
	}
	return err
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return nil
}

func (p *process) Kill(context.Context) error {
	p.stop(nil)
	return nil
}

func (p *process) ID() string {
	if p.command.Process == nil {
		return ""
	}
	return strconv.Itoa(p.command.Process.Pid)
}

func (p *process) Name() string                    { return p.command.Path }
func (p *process) Diagnose(context.Context) string { return "" }
func (p *process) Stdout() io.ReadCloser           { return p.handshake }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
