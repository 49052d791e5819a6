package viewer

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/core/tools"
)

func TestOnlyTheViewersOwnPageIsAnswered(t *testing.T) {
	secret := NewSecret()
	handler := handler(secret, tools.NewService[tools.Project](nil))
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1:7357", "", http.StatusOK},
		{"localhost:9000", "http://localhost:9000", http.StatusOK},
		{"rebound.example:7357", "http://rebound.example:7357", http.StatusForbidden},
		{"localhost.example", "", http.StatusForbidden},
		{"127.0.0.1:7357", "https://site.example", http.StatusForbidden},
		{"127.0.0.1:7357", "http://127.0.0.1:8080", http.StatusForbidden},
		{"127.0.0.1:7357", "null", http.StatusForbidden},
	} {
		for method, path := range map[string]string{http.MethodGet: "/", http.MethodPost: "/" + secret + "/api/projects"} {
			request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
			request.Host = c.host
			request.Header.Set("Origin", c.origin)
			handler.ServeHTTP(response, request)
			if response.Code != c.want || !strings.HasPrefix(response.Header().Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s %s with %+v gave %d and %v", method, path, c, response.Code, response.Header())
			}
		}
	}
}

func TestAnOversizedRequestIsRefused(t *testing.T) {
	response := httptest.NewRecorder()
	body := strings.NewReader(strings.Repeat(" ", tools.MaxRequestBytes+1))
	routes(tools.NewService[tools.Project](nil)).ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/api/tools/impact", body))
	if response.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d", response.Code)
	}
}

func TestListenBindsLoopbackAndNamesAPortInUse(t *testing.T) {
	first, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = first.Close() }()
	address := first.Addr().(*net.TCPAddr)
	if _, err := Listen(address.Port); !address.IP.IsLoopback() || err == nil || !strings.Contains(err.Error(), "is in use") {
		t.Errorf("listening twice on %s gave %v", address, err)
	}
}

func TestHighlightKeepsMarkupAsText(t *testing.T) {
	want := [][]piece{{{"keyword", "SELECT"}, {"", " "}, {"string", "'<b>'"}, {"", ""}}, {{"comment", "-- why"}}}
	if diff := cmp.Diff(want, highlight("db/q.sql", "SELECT '<b>'\r\r\n-- why")); diff != "" {
		t.Error(diff)
	}
}

func TestNoToolAnswersWithoutTheSecret(t *testing.T) {
	secret := NewSecret()
	handler := handler(secret, tools.NewService[tools.Project](nil))
	for call, want := range map[string]int{
		"GET /" + secret + "/":                    http.StatusOK,
		"GET /" + secret:                          http.StatusFound,
		"POST /" + secret + "/api/tools/impact":   http.StatusOK,
		"GET /main.js":                            http.StatusOK,
		"GET /api/projects":                       http.StatusNotFound,
		"GET /" + NewSecret() + "/":               http.StatusForbidden,
		"POST /api/projects":                      http.StatusForbidden,
		"POST /api/tools/code_snippet":            http.StatusForbidden,
		"POST /" + NewSecret() + "/api/projects":  http.StatusForbidden,
		"POST /" + secret[:25] + "/api/highlight": http.StatusForbidden,
	} {
		method, path, _ := strings.Cut(call, " ")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(method, "http://127.0.0.1:7357"+path, nil))
		if response.Code != want || response.Header().Get("Set-Cookie") != "" {
			t.Errorf("%s gave %d and %v, want %d", call, response.Code, response.Header(), want)
		}
	}
}

func TestTheSecretIsKeptInAPrivateFile(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	first, err := KeptSecret()
	if again, _ := KeptSecret(); err != nil || first == "" || again != first {
		t.Fatalf("got %q and then %q: %v", first, again, err)
	}
	dir, _ := os.UserConfigDir()
	path := filepath.Join(dir, "cascade", "viewer-secret")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("got %v, %v", info, err)
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := KeptSecret(); err == nil {
		t.Error("an empty secret was accepted")
	}
}
