package check

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

type object = map[string]any

var rules = [][2]string{
	{check.UnknownTable, "Code names a table that the schema lacks."},
	{check.UnknownColumn, "Code names a column that the schema lacks."},
	{check.UnknownField, "Code names a field that its model lacks."},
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
}

// asText keeps a viewer from reading links, placeholders or tags into a message.
var asText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}", "<", "‹", ">", "›")

func writeSARIF(w io.Writer, response *tools.Response) error {
	a, _ := response.Answer.(*answer)
	results, notifications := []object{}, []object{}
	for i, level := range []string{"error", "warning", "note"} {
		if page := a.sections()[i].page; page != nil {
			for _, f := range page.Rows {
				results = append(results, result(f, level))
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
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	})
}

func message(text string) object { return object{"text": asText.Replace(term.Line(text))} }

func result(f check.Finding, level string) object {
	place := object{"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String(), "uriBaseId": "%SRCROOT%"}}
	if f.Line > 0 {
		place["region"] = object{"startLine": f.Line}
	}
	return object{
		"ruleId": f.Kind, "level": level, "message": message(label(f) + ": " + explanation(f) + "."),
		"locations":           []object{{"physicalLocation": place, "logicalLocations": []object{{"fullyQualifiedName": f.ID()}}}},
		"partialFingerprints": object{"cascade/v1": fmt.Sprintf("%x", sha256.Sum256([]byte(f.ID()+"\n"+f.Cause)))},
	}
}
