package e2e

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const modulePrefix = "github.com/cascade-graph/cascade/"

func TestModulesImportOnlyWhatTheyMay(t *testing.T) {
	for module, allowed := range map[string][]string{
		"plugin-sdk":       nil,
		"core":             {"plugin-sdk"},
		"conformance":      {"plugin-sdk"},
		"lanes/java":       {"plugin-sdk"},
		"lanes/script":     {"plugin-sdk"},
		"lanes/typescript": {"plugin-sdk", "lanes/script"},
		"lanes/frontend":   {"plugin-sdk", "lanes/script"},
	} {
		for imported := range strings.FieldsSeq(shell(t, filepath.Join(repoDir, module), `go list -f '{{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}' ./...`)) {
			own, isOwn := strings.CutPrefix(imported, modulePrefix)
			if isOwn && !slices.ContainsFunc(append(allowed, module), func(m string) bool { return strings.HasPrefix(own+"/", m+"/") }) {
				t.Errorf("%s imports %s", module, own)
			}
		}
	}
}

func TestTheSDKNeedsNoneOfTheCoresLibraries(t *testing.T) {
	required := shell(t, filepath.Join(repoDir, "plugin-sdk"), "go list -deps ./...", "GOWORK=off")
	for _, library := range []string{"cobra", "mcp-go", "marino", "pg_query", "pgx", "chroma"} {
		if strings.Contains(required, library) {
			t.Errorf("the SDK depends on %s", library)
		}
	}
}

var laneKnowledge = regexp.MustCompile(`(?i)java\b|typescript|frontend|spring|mybatis|nestjs|prisma|\bvue\b|\breact\b|angular`)

// Comments may give examples; names and strings may not.
func TestTheCoreNamesNoLaneOrFramework(t *testing.T) {
	must(t, filepath.WalkDir(filepath.Join(repoDir, "core"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		files := token.NewFileSet()
		var tokens scanner.Scanner
		tokens.Init(files.AddFile(path, -1, len(source)), source, nil, 0)
		for position, kind, text := tokens.Scan(); kind != token.EOF; position, kind, text = tokens.Scan() {
			if name := laneKnowledge.FindString(text); name != "" {
				t.Errorf("%s names %s", files.Position(position), name)
			}
		}
		return err
	}))
}
