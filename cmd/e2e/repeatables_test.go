package e2e

import (
	"strings"
	"testing"
)

const (
	changelogFile  = "db/postgresql/changelog.xml"
	changelogStart = `<databaseChangeLog>
<changeSet id="1" author="a"><sqlFile path="start.sql" relativeToChangelogFile="true"/></changeSet>
`
	changelogEnd = "</databaseChangeLog>\n"
	startScript  = "-- db/postgresql/start.sql --\n" + notesSchema
	fillLegacy   = "UPDATE notes SET legacy = title;\n"
	dropLegacy   = "ALTER TABLE notes DROP legacy;\n"
)

func changeSet(id, attributes, changes string) string {
	return `<changeSet id="` + id + `" author="a" ` + attributes + ">" + changes + "</changeSet>\n"
}

func TestAChangeSetThatRunsUnreadCodeIsNamed(t *testing.T) {
	t.Parallel()
	const (
		custom  = `<customChange class="shop.Cleanup"/>`
		add     = `<addColumn tableName="notes"><column name="extra" type="text"/></addColumn>`
		rewrite = `><append value=", DROP title"/></modifySql>`
		inYAML  = "databaseChangeLog:\n  - changeSet:\n      id: 9\n      author: a\n" +
			"      changes: [{sql: {sql: DELETE FROM notes}}]\n"
	)
	start := changelogStart + changeSet("2", "", custom)
	set := func(attributes, changes string) []string {
		return []string{changelogFile, start + changeSet("3", attributes, changes) + changelogEnd}
	}
	included := func(text string) []string {
		const include = `<include file="more.yaml" relativeToChangelogFile="true"/>`
		return []string{changelogFile, start + include + changelogEnd, "db/postgresql/more.yaml", text}
	}
	judgeBranches(t, "-- "+changelogFile+" --\n"+start+changelogEnd+startScript, []branchCase{
		{"only an old one", set("", `<comment>a</comment><tagDatabase tag="a"/>`+add), exitSafe, ""},
		{"a class", set("", custom), exitUnsure, "customChange"},
		{"one that may fail", set(`failOnError="false"`, custom), exitUnsure, "customChange"},
		{"one for another database", set(`dbms="oracle"`, custom), exitSafe, ""},
		{"one that undoes", set("", add+"<rollback>"+custom+"</rollback>"), exitSafe, ""},
		{"a program", set("", `<executeCommand executable="psql"/>`), exitUnsure, "executeCommand"},
		{"an extension's change", set("", `<dropFunction functionName="total"/>`), exitUnsure, "dropFunction"},
		{"rewritten SQL", set("", add+"<modifySql"+rewrite), exitUnsure, "modifySql"},
		{"rewritten for another database", set("", add+`<modifySql dbms="mysql"`+rewrite), exitSafe, ""},
		{"rewritten to fit", set("", `<sql>UPDATE notes SET titel = ''</sql>
<modifySql><replace replace="titel" with="title"/></modifySql>`), exitUnsure, "modifySql"},
		{"in YAML", included(inYAML + "      modifySql: [{append: {value: x}}]\n"), exitUnsure, "modifySql"},
		{"there for another database", included(inYAML + "      modifySql: [{append: {value: x, dbms: mysql}}]\n"),
			exitSafe, ""},
	})
}

func TestFlywaysRepeatableScriptsMustFitTheNewSchema(t *testing.T) {
	t.Parallel()
	const next, repeatable = "db/V2__next.sql", "db/R__fill.sql"
	const view = "CREATE OR REPLACE VIEW titles AS SELECT title FROM notes;\n"
	const old = fillLegacy + "UPDATE notes SET gone = 1;\n" + view
	judgeBranches(t, "-- db/V1__start.sql --\n"+notesSchema+"-- "+repeatable+" --\n"+old, []branchCase{
		{"its column goes", []string{next, dropLegacy}, exitBreaks, "R__fill.sql:1"},
		{"it is edited elsewhere", []string{next, dropLegacy, repeatable, old + "DELETE FROM notes;\n"},
			exitBreaks, "R__fill.sql:1"},
		{"it is mended", []string{next, dropLegacy, repeatable, "DELETE FROM notes;\n"}, exitSafe, ""},
		{"it goes too", []string{next, dropLegacy, repeatable, ""}, exitSafe, ""},
		{"another column goes", []string{next, "ALTER TABLE notes DROP state;\n"}, exitSafe, ""},
	})
	// These are no schema files, so only their text is searched.
	for _, script := range []string{"R__fill.sql", "afterMigrate.sql"} {
		judgeBranches(t, "-- db/V1__start.sql --\n"+notesSchema+"-- db/"+script+" --\n"+fillLegacy, []branchCase{
			{script, []string{next, dropLegacy}, exitUnsure, script + ":1"},
		})
	}
}

func TestLiquibasesRepeatedChangeSetsMustFitTheNewSchema(t *testing.T) {
	t.Parallel()
	drop := changeSet("3", "", "<sql>"+dropLegacy+"</sql>")
	// The verdicts with the repeated change set after the drop, and before it. Only runAlways runs twice unedited.
	for attributes, codes := range map[string]struct{ last, first int }{
		`runAlways="true"`:                     {exitBreaks, exitBreaks},
		`runOnChange="true"`:                   {exitBreaks, exitSafe},
		`runOnChange="true" runOrder="last"`:   {exitBreaks, exitBreaks},
		`runAlways="true" failOnError="false"`: {exitSafe, exitSafe},
		`runAlways="true" dbms="oracle"`:       {exitSafe, exitSafe},
	} {
		fill := changeSet("2", attributes, "<sql>"+fillLegacy+"</sql>")
		judgeBranches(t, "-- "+changelogFile+" --\n"+changelogStart+fill+changelogEnd+startScript, []branchCase{
			{attributes + " last", []string{changelogFile, changelogStart + drop + fill + changelogEnd}, codes.last, ""},
			{attributes + " first", []string{changelogFile, changelogStart + fill + drop + changelogEnd}, codes.first, ""},
		})
	}

	const formatted = "--liquibase formatted sql\n--changeset a:2 runOnChange:true\n" + fillLegacy
	include := func(file string) string {
		return `<include file="` + file + `" relativeToChangelogFile="true"/>` + "\n"
	}
	master := changelogStart + include("fill.sql") + changelogEnd
	base := "-- " + changelogFile + " --\n" + master + startScript + "-- db/postgresql/fill.sql --\n" + formatted
	judgeBranches(t, base, []branchCase{
		{"in a file included later", []string{
			changelogFile, strings.Replace(master, "<include", include("drop.sql")+"<include", 1),
			"db/postgresql/drop.sql", dropLegacy,
		}, exitBreaks, "fill.sql:3"},
		{"in one included earlier", []string{changelogFile, strings.Replace(master, changelogEnd, drop+changelogEnd, 1)},
			exitSafe, ""},
	})
}
