package wire

import (
	"context"
	"os"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/vmihailenco/msgpack/v5"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/tap"
)

// Service is a lane as a host sees it, whether in another process or in this one.
type Service interface {
	Describe(ctx context.Context) (Description, error)
	Samples(ctx context.Context) ([]Sample, error)
	// Analyze hands each message of a run to receive, in order, and stops at its first error.
	Analyze(ctx context.Context, request *AnalyzeRequest, receive func(*AnalyzeResponse) error) error
}

// MaxMessageBytes bounds each message in either direction, and so each shard.
const MaxMessageBytes = 128 << 20

const (
	serviceName = "cascade.Lane"
	pluginName  = "lane"
)

var handshake = plugin.HandshakeConfig{
	ProtocolVersion:  ProtocolVersion,
	MagicCookieKey:   "CASCADE_LANE",
	MagicCookieValue: "lane",
}

// Serve answers a host's calls until the host says to stop.
func Serve(service Service) {
	// Once it serves, go-plugin relays the standard streams over gRPC, which
	// loses whatever a lane prints just before it exits. So they are taken back.
	stderr := os.Stderr
	reclaimOutput := sync.OnceFunc(func() { os.Stdout, os.Stderr = stderr, stderr })
	beforeCall := grpc.InTapHandle(func(ctx context.Context, _ *tap.Info) (context.Context, error) {
		reclaimOutput()
		return ctx, nil
	})
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         plugin.PluginSet{pluginName: &grpcPlugin{service: service}},
		Logger:          hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			exitWithHost()
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(MaxMessageBytes), beforeCall)...)
		},
	})
}

type grpcPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	service Service
}

func (p *grpcPlugin) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: serviceName,
		Methods: []grpc.MethodDesc{
			unary("Describe", func(ctx context.Context) (any, error) { return p.service.Describe(ctx) }),
			unary("Samples", func(ctx context.Context) (any, error) {
				samples, err := p.service.Samples(ctx)
				return Samples{Samples: samples}, err
			}),
		},
		Streams: []grpc.StreamDesc{{StreamName: "Analyze", ServerStreams: true, Handler: p.analyze}},
	}, nil)
	return nil
}

func (p *grpcPlugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

func (p *grpcPlugin) analyze(_ any, stream grpc.ServerStream) error {
	var request AnalyzeRequest
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	return p.service.Analyze(stream.Context(), &request, func(response *AnalyzeResponse) error {
		return stream.SendMsg(response)
	})
}

func unary(name string, answer func(context.Context) (any, error)) grpc.MethodDesc {
	return grpc.MethodDesc{
		MethodName: name,
		Handler: func(_ any, ctx context.Context, _ func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			return answer(ctx)
		},
	}
}

// codec is chosen call by call, so go-plugin's own services keep protobuf.
type codec struct{}

func init() { encoding.RegisterCodec(codec{}) }

func (codec) Name() string                       { return "msgpack" }
func (codec) Unmarshal(data []byte, v any) error { return unmarshal(data, v) }

func (codec) Marshal(v any) ([]byte, error) {
	if response, ok := v.(*AnalyzeResponse); ok {
		return encodeResponse(response)
	}
	return msgpack.Marshal(v)
}
