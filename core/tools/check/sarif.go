package check

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/contract"
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

type object = map[string]any

var rules = [][2]string{
	{check.UnknownTable, "Code names a table that the schema lacks."},
	{check.UnknownColumn, "Code names a column that the schema lacks."},
	{check.UnknownField, "Code names a field that its model lacks."},
	{check.UnfilledField, "A statement no longer selects a column that its mapping or its caller reads."},
	{check.Ambiguous, "A column's name fits several tables of a statement."},
	{check.BrokenView, "A statement uses a view that reads something the schema lacks."},
	{check.MissingValue, "An insert leaves out a NOT NULL column that has no default."},
	{check.WrongWidth, "A statement gives more or fewer values than there are columns."},
	{check.UnknownObject, "A statement uses a routine, sequence or type that is gone."},
	{check.InvalidValue, "A statement uses a value that its column does not take."},
	{check.MissingKey, "A statement needs an index or constraint that is gone."},
	{check.ReadOnly, "A statement writes a generated column, or a view that cannot be written to."},
	{check.WrongCase, "A statement spells a name in another case than the schema, where case matters."},
	{check.SyntaxError, "A change leaves SQL that does not parse."},
	{check.RefusedMigration, "The database would refuse a migration."},
	{check.OpaqueMigration, "What a migration does cannot be told."},
	{check.ChangedConstraint, "A statement writes rows whose constraints change."},
	{check.ChangedType, "A statement uses a column whose type changes."},
	{check.NowNotNull, "A statement writes a column that no longer takes NULL."},
	{check.LostColumn, "A statement reaches a dropped column without naming it."},
	{verdict.UnreadUse, "Code that was not understood spells a name that the change takes away."},
	{verdict.ObservedUse, "A trace shows a use, unknown to the graph, of what the change takes away."},
	{check.NoMigration, "A schema file of an ORM gains a name that no migration creates."},
	{contract.LostEndpoint, "A client sends a request that no endpoint takes any longer."},
	{contract.MissingParameter, "A client leaves out a parameter that has become required."},
	{contract.LostField, "A client uses a key that its endpoint has lost."},
	{contract.RemovedEndpoint, "An endpoint is gone that no client in the project calls."},
	{contract.RemovedField, "A key is gone that no client in the project uses."},
	{check.UnreadChange, "A changed file that could alter the schema was not understood."},
}

// asText keeps a viewer from reading links, placeholders or tags into a message.
var asText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}", "<", "‹", ">", "›")

func writeSARIF(w io.Writer, response *tools.Response) error {
	a, _ := response.Answer.(*answer)
	results, notifications := []object{}, []object{}
	prefix := pathInRepository(a.root)
	for _, s := range a.sections() {
		if s.page == nil {
			continue
		}
		for _, f := range s.page.Rows {
			if f.File == "" { // hosts refuse a result that has no place
				notifications = append(notifications, object{"level": "warning", "message": message(explanation(f))})
			} else {
				results = append(results, result(f, s.level, path.Join(prefix, f.File)))
			}
		}
	}
	for _, limit := range response.Limits {
		notifications = append(notifications, object{"level": "note", "message": message(limit.Message)})
	}
	var described []object
	for _, rule := range rules {
		described = append(described, object{"id": rule[0], "shortDescription": object{"text": rule[1]}})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "Cascade", "rules": described}},
			"invocations": []object{{"executionSuccessful": a.stale == "", "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	})
}

func message(text string) object { return object{"text": asText.Replace(term.Line(text))} }

// pathInRepository returns where the project lies in its repository, from whose top hosts resolve a relative URI.
func pathInRepository(root string) string {
	top, found := discover.Repository(root)
	inside, err := filepath.Rel(top, root)
	if root == "" || !found || err != nil {
		return ""
	}
	return filepath.ToSlash(inside)
}

func result(f check.Finding, level, file string) object {
	place := object{"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"}}
	if f.Line > 0 {
		place["region"] = object{"startLine": f.Line}
	}
	location, text := object{"physicalLocation": place}, explanation(f)
	if f.ID() != "" {
		location["logicalLocations"], text = []object{{"fullyQualifiedName": f.ID()}}, label(f)+": "+text
	}
	return object{
		"ruleId": f.Kind, "level": level, "message": message(text + "."), "locations": []object{location},
		"partialFingerprints": object{"cascade/v1": fmt.Sprintf("%x", sha256.Sum256([]byte(cmp.Or(f.ID(), f.File)+"\n"+f.Cause)))},
	}
}
