package orm_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

func TestMappingLeadsFromFieldsToColumns(t *testing.T) {
	owner := orm.NewEntity("Owner", "owners", []*orm.Attribute{
		{Name: "number", Column: fact.Column{Name: "id"}, Traits: orm.Key},
	})
	held := orm.Link{Far: []string{"owner_id"}, Target: owner.Primary}
	pet := orm.NewEntity("Pet", "pets", []*orm.Attribute{
		{Name: "changed", Column: fact.Column{Name: "changed_at"}, Traits: orm.SetOnUpdate},
		{Name: "age", Formula: "now() - born"},
		{Name: "home", Kind: orm.Embedded, Parts: []*orm.Attribute{
			{Name: "city", Column: fact.Column{Name: "home_city"}, Traits: orm.UpdatesNull},
		}},
		{Name: "owner", Kind: orm.ToOne, Table: "pets", Target: owner, Link: held},
		{Name: "tags", Kind: orm.Elements, Table: "pet_tags", Column: fact.Column{Name: "tag"}},
	})
	owner.Attributes = append(owner.Attributes,
		&orm.Attribute{Name: "pets", Kind: orm.ToMany, Table: "pets", Target: pet, Link: held.Reversed()})

	mapper := orm.Mapper{ID: func(e *orm.Entity) string { return e.Name }}
	set := flow.Set{Mappings: []flow.Mapping{mapper.Mapping(pet), mapper.Mapping(owner)}}
	want := `mapping Pet
  changed pets changed_at generated
  home.city pets home_city always
  owner Owner
  owner.number pets owner_id
  tags[] pet_tags tag
mapping Owner
  number owners id
  pets[] Pet
`
	if diff := cmp.Diff(want, set.String()); diff != "" {
		t.Error(diff)
	}
}
