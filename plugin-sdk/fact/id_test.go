package fact_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func TestIDsAreTakenApartAndPutTogether(t *testing.T) {
	for text, want := range map[string]fact.ID{
		"symbol:shop.Order#total()":       {Kind: "symbol", Name: "shop.Order#total()"},
		"statement:load:Order @billing":   {Kind: "statement", Name: "load:Order", Qualifier: "billing"},
		"endpoint:GET /@{user} @shop:web": {Kind: "endpoint", Name: "GET /@{user}", Qualifier: "shop:web"},
		"orders.total @shop:eu":           {Name: "orders.total", Qualifier: "shop:eu"},
	} {
		if got := fact.ParseID(text); got != want || got.String() != text {
			t.Errorf("%q is parsed as %#v and spelt %q", text, got, got)
		}
	}
	member := fact.ExtendID("symbol:Order @billing", "#total()")
	if member != "symbol:Order#total() @billing" {
		t.Errorf("the member's id is %q", member)
	}
	if suffix := fact.MemberSuffix("symbol:Order @billing", member); suffix != "#total()" {
		t.Errorf("the member adds %q", suffix)
	}
}

func TestTextIsTakenApartAtItsHoles(t *testing.T) {
	text := fact.ParseText(fact.Hole("base") + "/orders/" + fact.Hole("ids{0}") + "/${open")
	want := fact.PartialText{Literals: []string{"", "/orders/", "/${open"}, Holes: []string{"base", "ids(0)"}}
	if !reflect.DeepEqual(text, want) {
		t.Fatalf("got %q", text)
	}
	got := []string{text.Known(), text.FillAll("?"), text.Fill(strings.ToUpper)}
	if !reflect.DeepEqual(got, []string{"/orders//${open", "?/orders/?/${open", "BASE/orders/IDS(0)/${open"}) {
		t.Errorf("got %q", got)
	}
}
