package capture

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"sync"
)

// A Receiver takes OTLP over HTTP. It is meant for a listener on loopback.
type Receiver struct {
	Sink Sink
	// Lock is held while the sink is called.
	Lock sync.Locker

	batches int
}

func (c *Receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	mediaType, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
	isJSON := mediaType == "application/json"
	switch path := request.URL.Path; {
	case !isLoopback(request.Host) || request.Header.Get("Origin") != "":
		// Any web page can make a browser post to loopback, or have its own name lead there.
		http.Error(w, "only programs on this machine may send traces", http.StatusForbidden)
		return
	case path != "/v1/traces" && path != "/v1/metrics" && path != "/v1/logs":
		http.Error(w, "send traces to /v1/traces", http.StatusNotFound)
		return
	case request.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "send traces by POST", http.StatusMethodNotAllowed)
		return
	case !isJSON && mediaType != "application/x-protobuf":
		http.Error(w, "send application/x-protobuf or application/json", http.StatusUnsupportedMediaType)
		return
	case path == "/v1/traces":
		if err := c.take(request, isJSON); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
	}
	// Metrics and logs are acknowledged and dropped, or an agent with its defaults would complain all the time.
	w.Header().Set("Content-Type", mediaType)
	if isJSON {
		_, _ = io.WriteString(w, "{}")
	}
}

func (c *Receiver) take(request *http.Request, isJSON bool) error {
	body, err := bodyOf(request)
	c.Lock.Lock()
	defer c.Lock.Unlock()
	c.batches++
	r := &reader{sink: c.Sink}
	switch {
	case err != nil:
	case isJSON:
		err = r.jsonBatch(body)
	default:
		err = r.protobufBatch(body)
	}
	if err != nil {
		r.malformed(fmt.Sprint("request ", c.batches), err)
	}
	return err
}

func bodyOf(request *http.Request) (content []byte, err error) {
	body := request.Body
	if request.Header.Get("Content-Encoding") == "gzip" {
		body, err = gzip.NewReader(body)
	}
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(body, maxRecordBytes+1))
	}
	switch {
	case err != nil:
		return nil, errors.New("its body could not be read")
	case len(content) > maxRecordBytes:
		return nil, errTooLarge
	}
	return content, nil
}

func isLoopback(authority string) bool {
	host, _, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}
