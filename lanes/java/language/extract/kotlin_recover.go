package extract

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// After one syntax error the Kotlin grammar often gives up on the whole file, and its functions lose
// their classes. So the broken part is found by parsing pieces on their own, and is then hidden.

// deepestRecovery is how many braces deep an error is looked for. Each level parses the piece again.
const deepestRecovery = 12

func firstError(tree *syntax.Tree) syntax.Node {
	if tree.Root().HasError() {
		for n := range tree.Root().Descendants() {
			if n.IsError() || n.IsMissing() { // any other fault is a missing line break
				return n
			}
		}
	}
	if tree.Root().IsError() {
		return tree.Root()
	}
	return syntax.Node{}
}

// A recovery blanks what does not parse in a respelled text, where every bracket is code.
type recovery struct {
	spelling []byte
	// first is the offset of the first piece blanked, or zero.
	first int
}

func parses(piece []byte, isMember bool) bool {
	before, after := wrapper, "\n}\n"
	if !isMember {
		before, after = wrapper+"init{", "\n}\n}\n"
	}
	tree, err := kotlin().Parse(slices.Concat([]byte(before), piece, []byte(after)))
	return err == nil && !firstError(tree).Exists()
}

var classKeyword = regexp.MustCompile(`\b(class|interface|object)\b`)

// body mends the members or the statements in a range.
func (r *recovery) body(start, end int, areMembers bool, depth int) {
	for start < end {
		next, open, closed := r.piece(start, end, areMembers)
		switch piece := r.spelling[start:next]; {
		case parses(piece, areMembers):
		case closed > open && depth < deepestRecovery &&
			parses(slices.Concat(r.spelling[start:open+1], r.spelling[closed:next]), areMembers):
			r.body(open+1, closed, classKeyword.Match(r.spelling[start:open]), depth+1)
		default:
			if r.first == 0 {
				r.first = next - len(bytes.TrimLeft(piece, " \t\r\n"))
			}
			fill(bytes.TrimSpace(piece), ' ')
		}
		start = next
	}
}

// piece returns where the member or statement at start ends, and the last pair of braces directly in it.
func (r *recovery) piece(start, end int, isMember bool) (next, open, closed int) {
	braces, parentheses, declares := 0, 0, false
	for at := start; at < end; at++ {
		switch c := r.spelling[at]; {
		case c == '{':
			if braces++; braces == 1 {
				open = at
			}
		case c == '}':
			if braces--; braces == 0 {
				closed = at
			}
		case braces > 0:
		case c == '(' || c == '[':
			parentheses++
		case c == ')' || c == ']':
			parentheses--
		case parentheses > 0:
		case isSpace(c) && at > start && !isSpace(r.spelling[at-1]) && r.startsPiece(at, end, isMember, declares):
			return at, open, closed
		case isNameByte(c) && !isNameByte(r.spelling[at-1]):
			declares = declares || isDeclarer(r.wordAt(at))
		}
	}
	return end, open, closed
}

func (r *recovery) wordAt(at int) string {
	return leadingName(string(r.spelling[at:min(at+len("constructor "), len(r.spelling))]))
}

func isDeclarer(word string) bool {
	return wordClasses[word] == declarer || word == "init" || word == "constructor"
}

func startsMember(word string) bool {
	return isDeclarer(word) || wordClasses[word] == strongModifier || wordClasses[word] == weakModifier
}

// startsPiece reports whether the white space at an offset ends a line, after which a new member or statement begins.
func (r *recovery) startsPiece(space, end int, isMember, declares bool) bool {
	at := end - len(bytes.TrimLeft(r.spelling[space:end], " \t\r\n"))
	if at == end || bytes.IndexByte(r.spelling[space:at], '\n') < 0 {
		return false
	}
	word := r.wordAt(at)
	if isMember {
		return declares && (r.spelling[at] == '@' || startsMember(word) ||
			r.spelling[space-1] == '}' && r.spelling[at] == 'X')
	}
	goesOn := strings.IndexByte("=+-*/%&|,.:>", r.spelling[space-1]) >= 0 && wordClasses[word] != declarer
	return !goesOn && strings.IndexByte(".?:&|{", r.spelling[at]) < 0 && word != "else" && word != "catch" &&
		word != "finally"
}
