//go:build unix

package witness

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// An app is a folder below a platform's, as its witness.txtar describes it.
type app struct {
	name, dir string
	// database is postgresql or mariadb.
	database string
	// schema has patterns of SQL files that run before the application starts.
	schema []string
	// prepare and start are shell commands.
	prepare, start string
	seed           string
	requests       []request
}

func (a *app) platformDir() string { return filepath.Dir(a.dir) }

type request struct {
	status             int
	method, path, body string
	headers            map[string]string
	// endpoint is the target that names the request's endpoint to Cascade.
	endpoint string
}

func (r request) String() string { return r.method + " " + r.path }

func readApp(t *testing.T, file string) *app {
	archive, err := txtar.ParseFile(file)
	must(t, err)
	a := &app{name: filepath.Base(filepath.Dir(file)), dir: filepath.Dir(file)}
	for _, section := range archive.Files {
		switch text := string(section.Data); section.Name {
		case "settings":
			a.readSettings(t, text)
		case "seed.sql":
			a.seed = text
		case "requests":
			a.readRequests(t, text)
		default:
			t.Fatalf("%s: unknown section %s", file, section.Name)
		}
	}
	return a
}

func (a *app) readSettings(t *testing.T, text string) {
	for _, line := range meaningfulLines(text) {
		switch name, value, _ := strings.Cut(line, ": "); name {
		case "database":
			a.database = value
		case "schema":
			a.schema = append(a.schema, strings.Fields(value)...)
		case "prepare":
			a.prepare = value
		case "start":
			a.start = value
		default:
			t.Fatalf("%s: unknown setting %q", a.name, line)
		}
	}
}

var (
	requestLine = regexp.MustCompile(`^(\d{3}) ([A-Z]+) (/\S*) ?(.*)$`)
	headerLine  = regexp.MustCompile(`^([\w-]+): ?(.*)$`)
)

func (a *app) readRequests(t *testing.T, text string) {
	headers := map[string]string{}
	endpoint := ""
	for _, line := range meaningfulLines(text) {
		if named, ok := strings.CutPrefix(line, "@ "); ok {
			endpoint = named
			continue
		}
		if header := headerLine.FindStringSubmatch(line); header != nil {
			headers[header[1]] = header[2]
			continue
		}
		parts := requestLine.FindStringSubmatch(line)
		if parts == nil {
			t.Fatalf("%s: neither a request nor a header: %q", a.name, line)
		}
		status, err := strconv.Atoi(parts[1])
		must(t, err)
		r := request{status: status, method: parts[2], path: parts[3], body: parts[4], headers: maps.Clone(headers)}
		route, _, _ := strings.Cut(r.String(), "?")
		r.endpoint = cmp.Or(endpoint, route)
		endpoint = ""
		a.requests = append(a.requests, r)
	}
}

// meaningfulLines drops comments and empty lines, and joins an indented line to the one before it.
func meaningfulLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "" || trimmed[0] == '#':
		case line[0] == ' ' && len(lines) > 0:
			lines[len(lines)-1] += " " + trimmed
		default:
			lines = append(lines, trimmed)
		}
	}
	return lines
}
