package catalog_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/brief"
	"github.com/cascade-graph/cascade/core/tools/catalog"
)

var update = flag.Bool("update", false, "rewrite the expected answers")

// TestAnswers puts the questions of each archive to testdata/shop.graph. A
// section's name is a tool and its arguments; with "json " in front, or for an
// error, it holds the response's bytes, and otherwise the text for a person.
func TestAnswers(t *testing.T) {
	service := shopService(t)
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for i, question := range archive.Files {
				archive.Files[i].Data = ask(t, service, question.Name)
				if diff := cmp.Diff(string(question.Data), string(archive.Files[i].Data)); diff != "" && !*update {
					t.Errorf("%s (-want +got):\n%s", question.Name, diff)
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func ask(t *testing.T, service *tools.Service, question string) []byte {
	question, asJSON := strings.CutPrefix(question, "json ")
	tool, arguments, _ := strings.Cut(question, " ")
	if service.Format = tools.Text; asJSON {
		service.Format = tools.JSON
	}
	response := service.Call(t.Context(), tool, []byte(arguments), nil)
	if response.Format == tools.Brief {
		return brief.Encode(response)
	}
	if asJSON || response.Error != nil {
		return append(response.JSON(), '\n')
	}
	var text bytes.Buffer
	if strings.Contains(arguments, `"list"`) {
		response.Limits = nil // the questions without a list show them
	}
	if err := brief.Print(&text, response, nil); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestSeveralProjects(t *testing.T) {
	at := func(name, root string) fixedProject {
		p := shopProject(t)
		p.snapshot.Project, p.snapshot.Root = name, root
		return p
	}
	service := tools.NewService(catalog.All(), at("shop", "/a/shop"), at("shop", "/b/shop"), at("blog", "/a/blog"), at("shop", ""))
	if diff := cmp.Diff([]string{"/a/shop", "/b/shop", "blog", "shop-4"}, service.Projects()); diff != "" {
		t.Error(diff)
	}
	for arguments, want := range map[string]string{
		`{}`:                    "`project` is required",
		`{"project":"shop"}`:    "give one of: /a/shop, /b/shop, blog",
		`{"project":"blog"}`:    `"project":"blog"`,
		`{"project":"/b/shop"}`: `"project":"shop"`,
	} {
		if got := string(service.Call(t.Context(), "index_status", []byte(arguments), nil).JSON()); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want it to hold %s", arguments, got, want)
		}
	}
}

func TestRequestSizeIsBounded(t *testing.T) {
	for _, size := range []int{5000, tools.MaxRequestBytes} {
		arguments := tools.Marshal(map[string]string{"query": strings.Repeat("x", size)})
		response := shopService(t).Call(t.Context(), "code_search", arguments, nil)
		if response.Error == nil || response.Error.Code != tools.BadArgument || len(response.JSON()) > 200 {
			t.Errorf("a query of %d bytes gave %.300s, want a short refusal", size, response.JSON())
		}
	}
}
