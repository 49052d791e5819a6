package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/cascade-graph/cascade/witness/need"
)

// firefox is driven through WebDriver BiDi, which is JSON over a WebSocket.
type firefox struct {
	socket   *websocket.Conn
	messages *json.Decoder
	tab      string
	lastID   int
}

// A message is the parameters of a command, or a part of them.
type message map[string]any

const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// Firefox takes a WebSocket only from an origin that it was told of.
const firefoxOrigin = "http://127.0.0.1"

func startFirefox(t *testing.T) driver {
	t.Helper()
	program, profile := need.Program(t, "firefox-esr"), t.TempDir()
	writeFile(t, profile, "user.js", firefoxPreferences)
	process := exec.Command(program, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", firefoxOrigin)
	process.Env = append(os.Environ(), "HOME="+profile)
	must(t, process.Start())
	f := &firefox{}
	t.Cleanup(func() {
		// A Firefox that is killed leaves children, which go on writing to the profile.
		if f.socket != nil && f.call("browser.close", message{}, nil) == nil {
			defer time.AfterFunc(patience, func() { _ = process.Process.Kill() }).Stop()
		} else {
			_ = process.Process.Kill()
		}
		_ = process.Wait()
	})

	socket, err := websocket.Dial(bidiAddress(t, profile), "", firefoxOrigin)
	must(t, err)
	f.socket, f.messages = socket, json.NewDecoder(socket)
	must(t, f.call("session.new", message{"capabilities": message{}}, nil))
	var tab struct{ Context string }
	must(t, f.call("browsingContext.create", message{"type": "tab"}, &tab))
	f.tab = tab.Context
	return f
}

// bidiAddress waits until Firefox has written its port to the profile.
func bidiAddress(t *testing.T, profile string) string {
	t.Helper()
	var server struct {
		Port int `json:"ws_port"`
	}
	for deadline := time.Now().Add(startPatience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		content, _ := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		if json.Unmarshal(content, &server) == nil {
			return fmt.Sprintf("ws://127.0.0.1:%d/session", server.Port)
		}
	}
	t.Fatal("Firefox did not start")
	return ""
}

// call sends a command and waits for its result. No event comes in between, since none is subscribed to.
func (f *firefox) call(method string, params message, result any) error {
	f.lastID++
	reply := struct {
		Error, Message string
		Result         any
	}{Result: result}
	err := errors.Join(
		f.socket.SetDeadline(time.Now().Add(startPatience)),
		websocket.JSON.Send(f.socket, message{"id": f.lastID, "method": method, "params": params}),
		f.messages.Decode(&reply),
	)
	if err == nil && reply.Error != "" {
		return fmt.Errorf("%s: %s: %s", method, reply.Error, reply.Message)
	}
	return err
}

func (f *firefox) navigate(url string) error {
	return f.call("browsingContext.navigate", message{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

func (f *firefox) evaluate(expression string) (string, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	params := message{"expression": expression, "target": message{"context": f.tab}, "awaitPromise": false}
	err := f.call("script.evaluate", params, &outcome)
	if outcome.ExceptionDetails != nil {
		return "", errors.New(outcome.ExceptionDetails.Text)
	}
	return outcome.Result.Value, err
}

func (f *firefox) press(keys string, control bool) error {
	const keyControl = "\uE009"
	stroke := func(key string, meanwhile ...message) []message {
		down, up := message{"type": "keyDown", "value": key}, message{"type": "keyUp", "value": key}
		return append(append([]message{down}, meanwhile...), up)
	}
	var actions []message
	for _, key := range keys {
		actions = append(actions, stroke(string(key))...)
	}
	if control {
		actions = stroke(keyControl, actions...)
	}
	keyboard := message{"type": "key", "id": "keyboard", "actions": actions}
	return f.call("input.performActions", message{"context": f.tab, "actions": []message{keyboard}}, nil)
}

func (f *firefox) resize(width, height int) error {
	viewport := message{"width": width, "height": height}
	return f.call("browsingContext.setViewport", message{"context": f.tab, "viewport": viewport}, nil)
}
