package orm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

func column(name string, traits orm.Traits) *orm.Attribute {
	return &orm.Attribute{Name: name, Column: fact.Column{Name: name}, Traits: traits}
}

// library has books and authors that load each other eagerly, through deferred relations.
func library() (book *orm.Entity, resolve orm.Resolver) {
	toAuthor := &orm.Attribute{Name: "author", Kind: orm.ToOne, Traits: orm.Deferred}
	toBooks := &orm.Attribute{Name: "books", Kind: orm.ToMany, Traits: orm.Deferred}
	book = orm.NewEntity("Book", "book", []*orm.Attribute{
		column("id", orm.Key), column("text", orm.NoSelect), toAuthor,
	})
	author := orm.NewEntity("Author", "author", []*orm.Attribute{column("id", orm.Key), column("name", 0), toBooks})
	link := orm.Link{Far: []string{"author_id"}, Target: author.Primary}
	complete := map[*orm.Attribute]*orm.Attribute{
		toAuthor: {Name: "author", Kind: orm.ToOne, Table: "book", Target: author, Link: link},
		toBooks:  {Name: "books", Kind: orm.ToMany, Table: "book", Target: book, Link: link.Reversed()},
	}
	return book, func(a *orm.Attribute) *orm.Attribute { return complete[a] }
}

func expectColumns(t *testing.T, plan orm.Plan, want ...string) {
	t.Helper()
	var s fact.Statement
	plan.Fill(&s)
	var got []string
	for _, a := range s.Accesses {
		text := strings.TrimSpace(fmt.Sprintf("%s %s.%s %s", a.Mode, a.Table, a.Column, a.Grade))
		if a.Implicit {
			text += " implicit"
		}
		if a.Column != "" {
			got = append(got, text)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLoadFollowsEagerRelationsAroundACycle(t *testing.T) {
	book, resolve := library()
	plan := resolve.NewPlan("test")
	plan.Load(book)
	expectColumns(t, plan,
		"read author.id implicit", "read author.name implicit", "read book.author_id implicit", "read book.id implicit")
}

func TestWalkJoinsOnlyWhereTheForeignKeyIsNotEnough(t *testing.T) {
	book, resolve := library()
	plan := resolve.NewPlan("test")
	plan.Use(plan.Walk(plan.From(book), "author", "id"))
	expectColumns(t, plan, "read book.author_id")
	plan.Use(plan.Walk(plan.From(book), "author", "name"))
	expectColumns(t, plan, "read author.id", "read author.name", "read book.author_id")
	if plan.Walk(plan.Root(book), "author", "age").Known() {
		t.Error("an attribute that the target lacks is known")
	}
}

func TestTheSurestAccessIsKept(t *testing.T) {
	plan := orm.NewPlan("test")
	plan.Maybe(true).Touch(fact.Read, "t", "a", "c")
	plan.Whole().Touch(fact.Read, "t", "a", "b")
	plan.Touch(fact.Read, "t", "b")
	plan.At(fact.Heuristic, "guess").At(fact.Exact, "later").Touch(fact.Read, "t", "c", "d")
	expectColumns(t, plan, "read t.a implicit", "read t.b", "read t.c SOUND_SET", "read t.d HEURISTIC")
}

func TestTablesHoldTheForeignKeysOfDeferredRelations(t *testing.T) {
	book, resolve := library()
	tables := book.Tables(orm.Declaration{Table: fact.Table{Entity: "Book"}, Resolve: resolve})
	if len(tables) != 1 || tables[0].Entity != "Book" || len(tables[0].Columns) != 3 {
		t.Fatalf("got %+v", tables)
	}
	if key := tables[0].Columns[2]; key.Name != "author_id" || key.References.Table != "author" {
		t.Errorf("got %+v", key)
	}
}

func TestSnakeCase(t *testing.T) {
	for boundary, want := range map[orm.Boundary]string{
		orm.EveryCapital:        "user_i_d line2_text h_t_m_l_body",
		orm.Words:               "user_id line2_text html_body",
		orm.BetweenLower:        "userid line2text htmlbody",
		orm.BetweenLowerOrDigit: "userid line2_text htmlbody",
	} {
		var got []string
		for _, name := range []string{"userID", "line2Text", "HTMLBody"} {
			got = append(got, orm.SnakeCase(name, boundary))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASharedLoadHoldsOnlyItsOwnEntity(t *testing.T) {
	book, resolve := library()
	sharing := orm.Sharing{Resolve: resolve, ID: func(e *orm.Entity, operation string) string {
		return operation + " " + e.Name
	}}
	plan := sharing.NewPlan("test")
	plan.Maybe(true).Load(book)
	plan.Load(book)
	expectColumns(t, plan)
	want := fact.Edge{From: "find", To: "load Book", Type: fact.Executes, Grade: fact.Exact, Rule: "test"}
	if runs := plan.Runs("find"); !slices.Equal(runs, []fact.Edge{want}) {
		t.Errorf("runs %+v, want %+v", runs, want)
	}

	var shard fact.Shard
	sharing.Declare(&shard, book, 1)
	if !slices.ContainsFunc(shard.Edges, func(e fact.Edge) bool {
		return e.From == "load Book" && e.To == "load Author"
	}) {
		t.Errorf("loading a book does not load its author: %+v", shard.Edges)
	}
	for _, s := range shard.Statements {
		if slices.ContainsFunc(s.Accesses, func(a fact.Access) bool { return a.Column == "name" }) {
			t.Errorf("%s repeats a column of the author", s.ID)
		}
	}
}
