//go:build unix

package witness

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/witness/testdb"
)

// patience bounds every wait. It is long because a JVM with an agent starts slowly on a busy machine.
const patience = 5 * time.Minute

// A process is a running application.
type process struct {
	cmd     *exec.Cmd
	address string
	logFile string
	ended   chan struct{}
}

func startApp(t *testing.T, a *app, db *testdb.Server, collectorURL, logFile string) *process {
	port := strconv.Itoa(testdb.FreePort(t))
	env := environment(a, db, port, collectorURL)
	if a.prepare != "" {
		prepare := exec.CommandContext(t.Context(), "sh", "-c", a.prepare)
		prepare.Dir, prepare.Env = a.dir, env
		if output, err := prepare.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", a.prepare, err, output)
		}
	}

	log, err := os.Create(logFile)
	must(t, err)
	defer func() { _ = log.Close() }() // the process has its own descriptor
	cmd := exec.Command("sh", "-c", `. "$0" && exec `+a.start, filepath.Join(a.platformDir(), "instrument.sh"))
	cmd.Dir, cmd.Env = a.dir, env
	cmd.Stdout, cmd.Stderr = log, log
	must(t, cmd.Start())
	p := &process{cmd: cmd, address: "127.0.0.1:" + port, logFile: logFile, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // it reports the signal
		close(p.ended)
	}()
	t.Cleanup(p.stop)
	p.awaitPort(t)
	return p
}

// environment leaves out the caller's own OpenTelemetry settings, so that no trace goes anywhere else.
func environment(a *app, db *testdb.Server, port, collectorURL string) []string {
	var env []string
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "OTEL_") {
			env = append(env, variable)
		}
	}
	scheme := map[string]string{"postgresql": "postgresql", "mariadb": "mysql"}[db.Dialect]
	return append(env,
		"PLATFORM_DIR="+a.platformDir(),
		"PORT="+port,
		"DB_HOST=127.0.0.1",
		"DB_PORT="+strconv.Itoa(db.Port),
		"DB_NAME="+testdb.Name,
		"DB_USER="+db.Owner,
		fmt.Sprintf("DATABASE_URL=%s://%s@127.0.0.1:%d/%s", scheme, db.Owner, db.Port, testdb.Name),
		"OTEL_SERVICE_NAME="+a.name,
		"OTEL_TRACES_EXPORTER=otlp",
		"OTEL_METRICS_EXPORTER=none",
		"OTEL_LOGS_EXPORTER=none",
		"OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
		"OTEL_EXPORTER_OTLP_ENDPOINT="+collectorURL,
		"OTEL_BSP_SCHEDULE_DELAY=20",
	)
}

func (p *process) awaitPort(t *testing.T) {
	deadline := time.After(patience)
	for {
		if connection, err := net.Dial("tcp", p.address); err == nil {
			must(t, connection.Close())
			return
		}
		select {
		case <-p.ended:
			t.Fatalf("the application ended before it listened:\n%s", p.logTail())
		case <-deadline:
			t.Fatalf("the application does not listen:\n%s", p.logTail())
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// stop gives the application a moment to send its last spans.
func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
	select {
	case <-p.ended:
	case <-time.After(2 * time.Second):
		_ = p.cmd.Process.Kill()
		<-p.ended
	}
}

func (p *process) logTail() []byte {
	log, _ := os.ReadFile(p.logFile)
	return log[max(0, len(log)-6000):]
}

var client = &http.Client{
	Timeout:       patience,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (p *process) send(t *testing.T, c call) {
	r, err := http.NewRequestWithContext(t.Context(), c.method, "http://"+p.address+c.path, strings.NewReader(c.body))
	must(t, err)
	switch {
	case strings.HasPrefix(c.body, "{"), strings.HasPrefix(c.body, "["):
		r.Header.Set("Content-Type", "application/json")
	case c.body != "":
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for name, value := range c.headers {
		if value != "" {
			r.Header.Set(name, value)
		}
	}
	r.Header.Set("traceparent", fmt.Sprintf("00-%x-0000000000000001-01", c.trace))
	response, err := client.Do(r)
	if err != nil {
		t.Fatalf("%s: %v\n%s", c, err, p.logTail())
	}
	body, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	if response.StatusCode != c.status {
		t.Fatalf("%s: status %d, want %d\n%.1000s\n%s", c, response.StatusCode, c.status, body, p.logTail())
	}
}
