package release

import (
	"encoding/json"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/cascade-graph/cascade/witness/need"
)

// offlineNPM returns a user whose npm has an empty cache and may fetch nothing, so that a name
// can only ever mean these tarballs: the launcher's, and this platform's.
func offlineNPM(t *testing.T) (u user, launcher, platform string) {
	need.Program(t, "npm")
	u = newUser(t)
	u = u.with("npm_config_offline=true", "npm_config_cache="+u.path("cache"), "npm_config_prefix="+u.path("global"),
		"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false")
	nodePlatform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return u, inDist(t, "cascade-graph-[0-9]*.tgz")[0], inDist(t, "cascade-graph-"+nodePlatform+"-*.tgz")[0]
}

// configuredServer has cascade set Claude Code or Cursor up, and returns the command in the configuration.
func (u user) configuredServer(client, cascade string) []string {
	u.shell(cascade + " agent --write-config --client " + client)
	file := map[string]string{"claude-code": ".mcp.json", "cursor": ".cursor/mcp.json"}[client]
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	must(u.t, json.Unmarshal([]byte(read(u.t, u.path(file))), &config))
	return append([]string{config.MCPServers["cascade"].Command}, config.MCPServers["cascade"].Args...)
}

func TestNPMInstallsADependency(t *testing.T) {
	u, launcher, platform := offlineNPM(t)
	mine := u.in("mine")
	write(t, mine.path("package.json"), "{}")
	mine.run("npm", "install", "--save-dev", launcher, platform)
	expectNo(t, read(t, mine.path("package-lock.json")), "hasInstallScript")
	packages, _ := filepath.Glob(mine.path("node_modules/@cascade-graph/*"))
	expectNotices(t, packages[0])
	mine.copyShop("\n").expectMainJob("npx", "--no-install", "cascade-graph")
	write(t, u.path("drop.sql"), "DROP TABLE products")
	mine.exits(4, "npx", "--no-install", "cascade-graph", "check", "--ddl", u.path("drop.sql"))
}

func TestNPMInstallsGlobally(t *testing.T) {
	u, launcher, platform := offlineNPM(t)
	u.run("npm", "install", "--global", launcher)
	expect(t, u.exits(1, u.path("global/bin/cascade"), "version"), "is not installed; install again")

	u.run("npm", "install", "--global", launcher, platform)
	shop := u.onPath(u.path("global/bin")).in("shop").copyShop("\n")
	words := shop.configuredServer("claude-code", "cascade")
	if strings.Join(words, " ") != "cascade mcp --format brief" {
		t.Errorf("the server is %q", words)
	}
	// A client ends its server with a signal, which only the launcher gets.
	server := shop.command(u.path("global/bin/cascade"), "mcp")
	input, err := server.StdinPipe()
	must(t, err)
	output, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	_, err = input.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"))
	must(t, err)
	must(t, json.NewDecoder(output).Decode(new(any)))
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
}

func TestNPXRunsTarballsAndConfiguresNoFetchByName(t *testing.T) {
	u, launcher, platform := offlineNPM(t)
	npx := []string{"npx", "--yes", "--package", launcher, "--package", platform, "cascade"}
	shop := u.in("shop").copyShop("\n")
	shop.expectMainJob(npx...)
	if server := shop.configuredServer("claude-code", "'"+strings.Join(npx, "' '")+"'"); server[0] == "npx" {
		t.Errorf("%q would fetch something else than the tarballs", server)
	}
}
