package query

import (
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// walk visits the nodes of PostgreSQL's tree, and those below each for which visit returns true.
func walk(nodes []*pg.Node, visit func(node any) bool) {
	for _, node := range nodes {
		if node != nil {
			walkMessage(node.ProtoReflect(), visit)
		}
	}
}

func walkMessage(message protoreflect.Message, visit func(node any) bool) {
	if !visit(message.Interface()) {
		return
	}
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Kind() != protoreflect.MessageKind:
		case field.IsList():
			for i := range value.List().Len() {
				walkMessage(value.List().Get(i).Message(), visit)
			}
		default:
			walkMessage(value.Message(), visit)
		}
		return true
	})
}
