package fact

import "strings"

// Prefixes of the ids that lanes spell. The core spells those of endpoints,
// screens, tables and columns.
const (
	FilePrefix      = "file:"
	SymbolPrefix    = "symbol:"
	StatementPrefix = "statement:"
	EntryPrefix     = "entry:"
	// PackagePrefix starts the target of an import from outside the project.
	// Such a node needs no declaration.
	PackagePrefix = "package:"
)

// QualifierMark stands between an id's name and its qualifier, so no name may hold it.
const QualifierMark = " @"

// An ID is the parts of an id such as "symbol:shop.Order#total() @billing".
type ID struct {
	// Kind is the prefix without its colon.
	Kind string
	Name string
	// Qualifier is the module, application, database or file that tells namesakes apart. Most ids have none.
	Qualifier string
}

// ParseID splits an id into its parts. Text without a colon has no Kind.
func ParseID(id string) ID {
	plain, qualifier := CutQualifier(id)
	kind, name, found := strings.Cut(plain, ":")
	if !found {
		return ID{Name: plain, Qualifier: qualifier}
	}
	return ID{Kind: kind, Name: name, Qualifier: qualifier}
}

func (id ID) String() string {
	if id.Kind == "" {
		return Qualify(id.Name, id.Qualifier)
	}
	return Qualify(id.Kind+":"+id.Name, id.Qualifier)
}

// Qualify returns id with a qualifier, or id itself if that is empty.
func Qualify(id, qualifier string) string {
	if qualifier == "" {
		return id
	}
	return id + QualifierMark + qualifier
}

// CutQualifier undoes Qualify.
func CutQualifier(id string) (plain, qualifier string) {
	plain, qualifier, _ = strings.Cut(id, QualifierMark)
	return plain, qualifier
}

// ExtendID adds to an id's name, and keeps its qualifier last.
func ExtendID(id, more string) string {
	plain, _ := CutQualifier(id)
	return plain + more + id[len(plain):]
}

// MemberSuffix returns what the id of a member adds to its owner's, such as "#total()".
func MemberSuffix(owner, member string) string {
	owner, _ = CutQualifier(owner)
	member, _ = CutQualifier(member)
	return strings.TrimPrefix(member, owner)
}
