package release

import (
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// withRegistry returns a user with npm, pnpm and Yarn, whose registry is a mock with only the release's tarballs.
func withRegistry(t *testing.T) user {
	u, launcher, platform := offlineNPM(t)
	pages := map[string][]byte{}
	publish := func(name, version string, manifest map[string]any) {
		page, err := json.Marshal(map[string]any{
			"name": name, "dist-tags": map[string]string{"latest": version},
			"versions": map[string]any{version: manifest}, "time": map[string]string{version: "2020-01-01T00:00:00Z"},
		})
		must(t, err)
		pages[name] = page
	}
	registry := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, found := pages[strings.TrimPrefix(r.URL.Path, "/")]; found {
			_, _ = w.Write(page)
		} else {
			http.NotFound(w, r)
		}
	}))
	address := "http://" + registry.Listener.Addr().String() + "/"
	for _, tarball := range []string{launcher, platform} {
		var manifest map[string]any
		must(t, json.Unmarshal([]byte(u.run("tar", "-xzOf", tarball, "package/package.json")), &manifest))
		name, _ := manifest["name"].(string)
		version, _ := manifest["version"].(string)
		file := filepath.Base(tarball)
		pages[file] = []byte(read(t, tarball))
		sum := sha512.Sum512(pages[file])
		manifest["dist"] = map[string]string{
			"tarball": address + file, "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
		}
		publish(name, version, manifest)
		// Yarn looks up every platform's package, though it fetches only its own.
		platforms, _ := manifest["optionalDependencies"].(map[string]any)
		for other := range platforms {
			system, cpu, _ := strings.Cut(path.Base(other), "-")
			publish(other, version, map[string]any{
				"name": other, "version": version, "os": []string{system}, "cpu": []string{cpu},
				"dist": map[string]string{"tarball": address + "unbuilt.tgz"},
			})
		}
	}
	registry.Start()
	t.Cleanup(registry.Close)
	return u.onPath(abs(t, "../node_modules/.bin")).onPath(u.path("pnpm")).with(
		"npm_config_offline=false", "npm_config_registry="+address, "NPM_CONFIG_REGISTRY="+address,
		"npm_config_noproxy=127.0.0.1", "PNPM_HOME="+u.path("pnpm"),
		"XDG_DATA_HOME="+u.path("data"), "XDG_CACHE_HOME="+u.path("cache"),
		"YARN_NPM_REGISTRY_SERVER="+address, "YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1",
		"YARN_ENABLE_TELEMETRY=0", "YARN_TS_ENABLE_AUTO_TYPES=0", "YARN_ENABLE_HARDENED_MODE=0",
	)
}

// One user installs Cascade and commits an agent's configuration. It must start the server in another's clone.
func TestEachWayOfInstallingServesATeam(t *testing.T) {
	const (
		npmWorkspace  = `echo '{"workspaces": ["web"]}' > package.json; `
		pnpmWorkspace = `echo {} > package.json; echo 'packages: [web]' > pnpm-workspace.yaml; `
		yarnModules   = `echo {} > package.json; echo 'nodeLinker: node-modules' > .yarnrc.yml; `
	)
	for _, way := range []struct{ name, install, cascade, reinstall string }{
		{"npm", "echo {} > package.json; npm install -D cascade-graph", "npx cascade-graph", "npm install"},
		{"npm in a subfolder", "cd web; npm i -D cascade-graph", "cd web; npx cascade-graph", "cd web; npm install"},
		{"npm's workspace", npmWorkspace + "npm install -D -w web cascade-graph", "npx cascade-graph", "npm install"},
		{"pnpm in a subfolder", "cd web; pnpm add -D cascade-graph", "cd web; pnpm cascade", "cd web; pnpm install"},
		{"pnpm's workspace", pnpmWorkspace + "pnpm -F web add -D cascade-graph", "cd web; pnpm cascade", "pnpm i"},
		{"pnpm globally", "pnpm add --global cascade-graph", "cascade", ""},
		{"yarn in a subfolder", "cd web; yarn add -D cascade-graph", "cd web; yarn cascade", "cd web; yarn"},
		{"yarn's workspace", npmWorkspace + "cd web; yarn add -D cascade-graph", "cd web; yarn cascade", "yarn"},
		{"yarn with node_modules", yarnModules + "yarn add -D cascade-graph", "yarn cascade", "yarn"},
		{"yarn dlx", "", "yarn dlx cascade-graph", ""},
		{"npx alone", "", "npx --yes cascade-graph", `rm -r "$npm_config_cache/_npx"`},
		{"pnpm dlx", "", "pnpm dlx cascade-graph", ""},
	} {
		t.Run(way.name, func(t *testing.T) {
			u := withRegistry(t)
			mine := u.in("mine").copyShop("\n")
			write(t, mine.path("web/package.json"), `{"name": "web"}`)
			write(t, mine.path(".gitignore"), "node_modules\n.yarn\n.pnp.*\n")
			mine.shell("git init --quiet; " + way.install)
			server := mine.configuredServer("claude-code", way.cascade)
			forCursor := mine.configuredServer("cursor", way.cascade)
			expectNo(t, strings.Join(append(forCursor, server...), " "), u.dir)
			mine.commit()
			u.shell(`git clone --quiet mine "Zoë's clone"; rm -rf mine`)
			theirs := u.in("Zoë's clone")
			theirs.shell(way.reinstall)

			for i, word := range forCursor {
				forCursor[i] = strings.ReplaceAll(word, "${workspaceFolder}", theirs.dir)
			}
			// shipping is a package of its own, and Cursor may start a server outside the project.
			for dir, words := range map[string][]string{".": server, "shipping/src": server, "..": forCursor} {
				// The shell finds the command on the user's PATH.
				ask, _ := theirs.in(dir).serve(append([]string{"sh", "-c", `exec "$@"`, "sh"}, words...)...)
				expect(t, ask("impact", aboveTotal), "POST /orders")
			}
		})
	}
}
