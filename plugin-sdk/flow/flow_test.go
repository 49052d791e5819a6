package flow_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

func sample() *flow.Set {
	b := flow.NewBuilder("symbol:view")
	dto, unread := b.Object(), b.Local()
	b.Assign(unread, b.Parameter(1), 1)
	b.Enter()
	b.Assign(dto.Member("Dto", "total"), b.Computed(2, b.Parameter(0).Field("price"), b.Constant("2")), 2)
	b.Leave()
	b.Merge(dto, b.Call(flow.Call{Targets: []string{"symbol:load"}, Line: 3}, flow.Value{}, dto), 3, "Dto", "secret")
	b.Add(b.Stored("statement:save", "Order", true), dto, 4)
	set := &flow.Set{
		Shapes: []flow.Shape{{ID: "Dto", Open: true, Fields: []flow.Field{{Name: "total", Out: "sum", Traits: flow.NotIn}}}},
		Mappings: []flow.Mapping{{ID: "Order", Attributes: []flow.Attribute{
			{Path: []flow.Step{{Name: "total"}}, Table: "orders", Column: "total", Always: true},
		}}},
	}
	set.Add(b)
	return set
}

func TestASummaryKeepsOnlyWhatIsRead(t *testing.T) {
	want := `summary symbol:view
  call0 symbol:load
  2 computed2 <- derive parameter0.price
  2 computed2 <- derive constant
  2 object4.total <-! computed2
  3 call0:argument0 <- object4
  3 object4 <- merge call0:result Dto names=secret
  4 stored(statement:save Order if-set) <- object4
shape Dto open
  total out=sum not-in
mapping Order
  total orders total always
`
	set := sample()
	if diff := cmp.Diff(want, set.String()); diff != "" {
		t.Error(diff)
	}
	if s := set.Summaries[0]; s.Flows[2].Until != 3 || s.Calls[0].At != 4 || s.Calls[0].Until != 7 {
		t.Errorf("positions did not move with the flows: %+v", s)
	}
}

func TestPackingLosesNothing(t *testing.T) {
	set := sample()
	set.Register("symbol:Pay", "PAY")
	packed := set.Pack()
	unpacked, err := flow.Unpack(packed)
	if diff := cmp.Diff(set, unpacked, cmpopts.IgnoreUnexported(flow.Set{})); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if defined := strings.Join(packed.Strings[:packed.Defined], " "); defined != "symbol:view Dto Order symbol:Pay" {
		t.Errorf("it defines %s", defined)
	}
}

func TestDamagedCodeIsRefusedOrInBounds(t *testing.T) {
	packed := sample().Pack()
	for i := range packed.Code {
		cut := *packed
		cut.Code = packed.Code[:i]
		if _, err := flow.Unpack(&cut); err == nil {
			t.Errorf("the first %d bytes were accepted", i)
		}
		cut.Code = append(append(cut.Code[:i:i], 0x7f), packed.Code[i+1:]...)
		if set, err := flow.Unpack(&cut); err == nil && set.String() == "" {
			t.Errorf("a change of byte %d lost everything", i)
		}
	}
}
