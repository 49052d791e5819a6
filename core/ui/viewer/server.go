// Package viewer serves the tools to a browser, with a page that is embedded in the executable.
package viewer

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/brief"
)

//go:embed page
var embedded embed.FS

// Listen opens a port on loopback. Port 0 takes any that is free.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf(
			"port %d is in use, perhaps by another viewer; "+
				"choose another with --port, or --port 0 for any that is free",
			port,
		)
	}
	return listener, err
}

// URL is the address to open.
func URL(listener net.Listener, secret string) string {
	return fmt.Sprintf("http://%s/%s/", listener.Addr(), secret)
}

// Serve answers on listener until ctx ends. Without the secret it gives only the empty page.
func Serve(ctx context.Context, listener net.Listener, secret string, service *tools.Service) error {
	server := &http.Server{
		Handler:           handler(secret, service),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func handler(secret string, service *tools.Service) http.Handler {
	return guarded(behindSecret(secret, routes(service), pageFiles()))
}

func pageFiles() http.Handler {
	page, _ := fs.Sub(embedded, "page") // the name is a valid path
	return http.FileServerFS(page)
}

func routes(service *tools.Service) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", pageFiles())
	mux.Handle("POST /api/projects", answering(func(http.Header, *http.Request, []byte) []byte {
		return tools.Marshal(service.Projects())
	}))
	mux.Handle("POST /api/highlight", answering(func(_ http.Header, r *http.Request, text []byte) []byte {
		return tools.Marshal(highlight(r.URL.Query().Get("file"), string(text)))
	}))
	mux.Handle("POST /api/tools/{name}", answering(func(header http.Header, r *http.Request, arguments []byte) []byte {
		response := service.Call(r.Context(), r.PathValue("name"), arguments, nil)
		// New traces change answers and not their generation, so the page needs another sign that it is old.
		if snapshot := response.Snapshot; snapshot != nil && snapshot.Root != "" {
			header.Set("Cascade-Observations", fmt.Sprint(store.At(snapshot.Root).ObservationsStamp()))
		}
		return brief.Encode(response)
	}))
	return mux
}

// answering serves JSON made from a request's body. A tool's error is an answer
// like any other, so only an oversized request gets an error status.
func answering(answer func(header http.Header, r *http.Request, body []byte) []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, tools.MaxRequestBytes))
		if err != nil {
			http.Error(
				w,
				fmt.Sprintf("the request is larger than the limit of %d bytes", tools.MaxRequestBytes),
				http.StatusRequestEntityTooLarge,
			)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer(w.Header(), r, body))
	}
}
