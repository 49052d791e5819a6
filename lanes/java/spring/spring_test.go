// Package spring_test runs the whole lane on small projects that use Spring, JAX-RS and servlets.
package spring_test

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/java"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
	"github.com/vmihailenco/msgpack/v5"
)

func TestFixtures(t *testing.T) { lanetest.Golden(t, java.New, "testdata") }

func TestIncrementalEqualsCold(t *testing.T) {
	for i, path := range lanetest.Archives(t, "testdata") {
		t.Run(path, func(t *testing.T) { lanetest.New(t, java.New).RandomEdits(lanetest.Files(t, path), uint64(i), 5) })
	}
}

// Every secret in the fixtures has this word in it.
const secret = "hush"

func TestSecretsReachNoShard(t *testing.T) {
	for _, path := range lanetest.Archives(t, "testdata") {
		encoded, err := msgpack.Marshal(lanetest.New(t, java.New).Analyze(lanetest.Files(t, path)))
		if err != nil {
			t.Fatal(err)
		}
		if before, _, found := strings.Cut(string(encoded), secret); found {
			t.Errorf("%s: a secret follows %q", path, before[max(len(before)-60, 0):])
		}
	}
}

func TestConfigurationAsPeopleSaveIt(t *testing.T) {
	const want = "application app dir=. contextPaths=/shop ports=8081"
	const yaml = "# note\nserver:\n  port: 8081\n  servlet:\n    contextPath: /shop\n"
	const properties = "# note\nserver.port=8081\nserver.servlet.context-path : /shop\n"
	savings := map[string]func(string) string{
		"clean":       func(text string) string { return text },
		"BOM":         func(text string) string { return "\ufeff" + text },
		"CRLF":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"GBK comment": func(text string) string { return strings.Replace(text, "note", "\xb6\xcb\xbf\xda\x85", 1) },
		"UTF-16":      func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" },
	}
	for how, save := range savings {
		for name, text := range map[string]string{"application.yml": yaml, "application.properties": properties} {
			t.Run(how+" "+name, func(t *testing.T) {
				lanetest.New(t, java.New).Expect(map[string]string{"src/main/java/A.java": "class A {}", "src/main/resources/" + name: save(text)}, want)
			})
		}
	}
}
