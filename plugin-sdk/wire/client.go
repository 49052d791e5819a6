package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Limits say when a host gives up on a lane. A zero field takes its default. Start and
// Silence bound a lane that is asleep; one that is at work may take ten times as long.
type Limits struct {
	// Start bounds the handshake, and each of Describe and Samples. Default 10 s.
	Start time.Duration
	// Silence bounds the wait for each message of a run. Default 60 s.
	Silence time.Duration
	// Output bounds the bytes that a lane prints from one call to the next. Default 16 MiB.
	Output int
}

// A Client is a lane running in a process of its own. Its errors end with the
// lane's last words. A lane that passes a limit is killed.
type Client struct {
	limits  Limits
	process *process
	plugin  *plugin.Client
	conn    *grpc.ClientConn
}

// Launch starts the lane at the absolute path executable. The caller must Close it.
func Launch(ctx context.Context, executable string, limits Limits) (*Client, error) {
	limits = Limits{
		cmp.Or(limits.Start, 10*time.Second),
		cmp.Or(limits.Silence, time.Minute),
		cmp.Or(limits.Output, 16<<20),
	}
	c := &Client{limits: limits, process: newProcess(executable, limits.Output)}
	var socketDir string
	c.plugin = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  handshake,
		Plugins:          plugin.PluginSet{pluginName: &grpcPlugin{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         mutualTLS,
		StartTimeout:     never, // the watchdog decides
		Logger:           hclog.NewNullLogger(),
		GRPCDialOptions:  dialOptions(),
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, dir string) (runner.Runner, error) {
			socketDir, c.process.command.Env = dir, spec.Env
			return c.process, nil
		},
	})
	defer c.watchStart("no handshake within")()
	defer context.AfterFunc(ctx, func() { c.process.stop(context.Cause(ctx)) })()

	err := c.connect()
	// The one connection is made, so the socket can go: nobody else can reach the
	// lane, and nothing is left behind however the two processes end.
	_ = os.RemoveAll(socketDir)
	if err != nil {
		c.Close()
		return nil, c.process.explain(err)
	}
	return c, nil
}

const never = 365 * 24 * time.Hour

func dialOptions() []grpc.DialOption {
	const window = 4 << 20
	return []grpc.DialOption{
		grpc.WithIdleTimeout(0), // there is no socket to dial again
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: never}),
		grpc.WithInitialWindowSize(window),
		grpc.WithInitialConnWindowSize(window),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessageBytes)),
	}
}

func (c *Client) connect() error {
	protocol, err := c.plugin.Client()
	if err != nil {
		return err
	}
	conn, err := protocol.Dispense(pluginName)
	c.conn, _ = conn.(*grpc.ClientConn)
	return err
}

// Describe asks the lane what it wants, and checks the answer.
func (c *Client) Describe(ctx context.Context) (Description, error) {
	var description Description
	if err := c.call(ctx, "Describe", &description); err != nil {
		return description, err
	}
	return description, description.Validate()
}

// Samples asks the lane for projects to test it on.
func (c *Client) Samples(ctx context.Context) ([]Sample, error) {
	var samples Samples
	err := c.call(ctx, "Samples", &samples)
	return samples.Samples, err
}

func (c *Client) call(ctx context.Context, method string, reply any) error {
	c.process.output.renew()
	defer c.watchStart(saidNothing)()
	err := c.conn.Invoke(ctx, "/"+serviceName+"/"+method, struct{}{}, reply, grpc.CallContentSubtype(codec{}.Name()))
	return c.failure(ctx, err)
}

// Analyze runs the lane. It succeeds only if the last message had Done.
func (c *Client) Analyze(ctx context.Context, request *AnalyzeRequest, receive func(*AnalyzeResponse) error) error {
	const perFile = 50 * time.Millisecond
	c.process.output.renew()
	w := &watchdog{
		silence: c.limits.Silence,
		total:   workFactor*c.limits.Silence + time.Duration(len(request.Files))*perFile,
	}
	defer w.watch(c.process, saidNothing)()
	streamCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.conn.NewStream(streamCtx, &grpc.StreamDesc{ServerStreams: true},
		"/"+serviceName+"/Analyze", grpc.CallContentSubtype(codec{}.Name()))
	if err != nil {
		return c.failure(ctx, err)
	}
	// A failed send gives its cause to the next receive.
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) {
		return c.failure(ctx, err)
	}
	for {
		var response AnalyzeResponse
		if err := stream.RecvMsg(&response); err != nil {
			return c.failure(ctx, err)
		}
		w.heard.Store(true)
		w.excused.Store(true)
		if err := receive(&response); err != nil || response.Done != nil {
			return err
		}
		w.excused.Store(false)
	}
}

const saidNothing = "said nothing for"

func (c *Client) watchStart(complaint string) (stop func()) {
	w := &watchdog{silence: c.limits.Start, total: workFactor * c.limits.Start}
	return w.watch(c.process, complaint)
}

func (c *Client) failure(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, io.EOF):
		return c.process.explain(errors.New("ended a run without its done message"))
	case status.Code(err) == codes.ResourceExhausted:
		return c.process.explain(fmt.Errorf("a message is oversized: the limit is %d MiB", MaxMessageBytes>>20))
	case status.Code(err) == codes.Unavailable:
		// The connection breaks a moment before the exit status and last words arrive.
		select {
		case <-c.Exited():
		case <-time.After(5 * time.Second):
		}
	}
	return c.process.explain(errors.New(status.Convert(err).Message()))
}

// Exited is closed once the lane's process has ended.
func (c *Client) Exited() <-chan struct{} { return c.process.exited }

// Abandon closes the lane's standard input, as the death of its host would. A
// lane must then exit by itself.
func (c *Client) Abandon() { _ = c.process.lifeline.Close() }

// Close ends the lane and waits for it. A lane finishes its writes before it
// says Done, so there is nothing to shut down gently.
func (c *Client) Close() {
	c.process.stop(nil)
	c.plugin.Kill()
}
