package extract

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A wordClass says when a word is a keyword.
type wordClass uint8

const (
	plainWord wordClass = iota
	hardKeyword
	// declarer is a hard keyword that follows modifiers.
	declarer
	strongModifier
	// weakModifier is one that is also a common name, and so counts only on the line of what it modifies.
	weakModifier
	parameterModifier
	softKeyword
)

var wordClasses = func() map[string]wordClass {
	classes := map[string]wordClass{}
	for class, words := range [...]string{
		hardKeyword:    "as do else for if in is return super this throw try when while",
		declarer:       "class fun interface object typealias val var",
		strongModifier: "abstract final internal lateinit open override private protected public sealed suspend",
		weakModifier: "actual annotation companion const data enum expect external infix inline inner " +
			"operator tailrec value",
		parameterModifier: "crossinline noinline out reified vararg",
		softKeyword:       "break by catch constructor context continue finally get init set where",
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = wordClass(class)
		}
	}
	return classes
}()

// word respells as X's whatever is not a keyword in its place.
func (r *respeller) word(word string, start int) {
	if r.previous != "." {
		r.beforeName = r.previous
	}
	class := wordClasses[word]
	switch {
	case r.previous == "@" && r.startsWith(r.at, ":"): // the target of an annotation
	case class == plainWord, r.previous == "." && r.text[r.previousEnd-2] != '.', r.previous == "::":
		fill(r.spelling[start:r.at], 'X')
		r.typeArguments(word)
	case word == "if":
		r.guard(start)
	case word == "break" || word == "continue":
		if r.startsWith(r.at, "@") {
			r.at = r.tokenEnd(r.at + 1)
		}
		fill(r.spelling[start:r.at], 'X')
	case word == "context" && r.contextParameters(start):
	case class != hardKeyword && class != declarer && !r.isKeyword(word, start):
		fill(r.spelling[start:r.at], 'X')
		r.typeArguments(word)
	}
}

// isKeyword decides for a word that can also be a name.
func (r *respeller) isKeyword(word string, start int) bool {
	next, end := r.tokenAfter(r.at)
	sameLine, isWord := r.onOneLine(r.at, end), next != "" && (isNameByte(next[0]) || next[0] == '`')
	if wordClasses[r.previous] == declarer && r.previous != "object" {
		return false
	}
	switch wordClasses[word] {
	case strongModifier, weakModifier:
		if word == "suspend" && sameLine && (isWord || next == "(") {
			return true
		}
		startsLine := !r.onOneLine(r.previousEnd, start) && r.previous != "="
		return r.canFollowModifier(next) && (sameLine || wordClasses[word] == strongModifier && startsLine)
	case parameterModifier:
		if word == "out" {
			return (isWord || next == "(") && (r.previous == "<" || r.previous == ",") &&
				wordClasses[next] != hardKeyword
		}
		return isWord || next == "@"
	}
	switch word {
	case "get", "set":
		return r.isAccessor(word)
	case "by":
		return strings.Trim(next, ".,)=:?}") != ""
	case "where":
		colon, _ := r.tokenAfter(end)
		return isWord && colon == ":"
	case "catch", "finally":
		return r.previous == "}"
	case "constructor":
		return next == "("
	case "init":
		return next == "{"
	}
	return false
}

func (r *respeller) canFollowModifier(token string) bool {
	switch wordClasses[token] {
	case declarer, strongModifier, weakModifier, parameterModifier:
		return true
	default:
		return token == "@" || token == "constructor" || token == "get" || token == "set"
	}
}

// isAccessor tells "get() = …" and "private set" from calls, such as those that declare routes.
func (r *respeller) isAccessor(word string) bool {
	next, end := r.tokenAfter(r.at)
	if next != "(" {
		isAnnotated := r.previousEnd-len(r.previous) > 0 && r.text[r.previousEnd-len(r.previous)-1] == '@'
		return wordClasses[r.previous] == strongModifier || isAnnotated && !r.onOneLine(r.at, end)
	}
	next, end = r.tokenAfter(end)
	if word == "set" {
		if next, end = r.tokenAfter(end); next == ":" {
			return true
		}
	}
	if next != ")" {
		return false
	}
	next, _ = r.tokenAfter(end)
	return next == "=" || next == "{" || next == ":"
}

// hideAccessorAnnotation blanks the one in "val x @A get()", where the grammar takes x for a receiver.
func (r *respeller) hideAccessorAnnotation(start int) {
	end := r.tokenEnd(r.at)
	end = r.typeListEnd(end, '(', ')')
	if next, _ := r.tokenAfter(end); next == "get" {
		fill(r.spelling[start:end], ' ')
		r.at = end
	}
}

// guard makes one more condition of the guard in "is T if condition ->".
func (r *respeller) guard(start int) {
	next, _ := r.tokenAfter(r.at)
	switch {
	case next == "(" && (r.beforeLastName() != "is" || !r.onOneLine(r.previousEnd, start)):
	case r.previous == "else":
		fill(r.spelling[r.previousEnd-len("else"):r.at], ' ')
	default:
		copy(r.spelling[start:], ", ")
	}
}

// beforeLastName returns the word that precedes the dotted name which the last token ends.
func (r *respeller) beforeLastName() string {
	at := r.previousEnd
	for at > 0 && (isNameByte(r.text[at-1]) || strings.IndexByte(".<*>?", r.text[at-1]) >= 0) {
		at--
	}
	for at > 0 && isSpace(r.text[at-1]) {
		at--
	}
	end := at
	for at > 0 && isNameByte(r.text[at-1]) {
		at--
	}
	return string(r.text[at:end])
}

// contextParameters blanks "context(…)" before a declaration, and reports whether it stood there.
func (r *respeller) contextParameters(start int) bool {
	if !r.startsWith(r.at, "(") {
		return false
	}
	end := r.typeListEnd(r.at, '(', ')')
	next, _ := r.tokenAfter(end)
	if end == r.at || !r.canFollowModifier(next) || r.previous == "=" {
		return false
	}
	fill(r.spelling[start:end], ' ')
	r.at = end
	return true
}

// typeListEnd returns the end of the brackets at start if they hold only what types are made of, or else start.
func (r *respeller) typeListEnd(start int, opener, closer byte) int {
	if start >= len(r.text) || r.text[start] != opener {
		return start
	}
	const longest = 2000 // keeps a long run of comparisons from taking quadratic time
	for at, depth := start, 0; at < min(len(r.text), start+longest); at++ {
		switch c := r.text[at]; {
		case r.startsWith(at, "->"):
			at++
		case c == opener:
			depth++
		case c == closer:
			if depth--; depth == 0 {
				return at + 1
			}
		case !isNameByte(c) && !isSpace(c) && strings.IndexByte(".,?*:@`()<>", c) < 0:
			return start
		}
	}
	return start
}

// typeArguments blanks those of a call. Those of a type stay, so a capitalised name must stand where only a value can.
func (r *respeller) typeArguments(name string) {
	if !r.startsWith(r.at, "<") {
		return
	}
	end := r.typeListEnd(r.at, '<', '>')
	next, nextEnd := r.tokenAfter(end)
	if end == r.at || next != "(" && next != "{" || !r.onOneLine(end, nextEnd) || wordClasses[r.previous] == declarer {
		return
	}
	isValue := slices.Contains([]string{"=", "(", "?:", "return", "{", "+", "else"}, r.beforeName) ||
		next == "(" && (r.beforeName == "->" || r.beforeName == "," && r.isIn('('))
	if !ir.IsCapitalised(name) || isValue {
		fill(r.spelling[r.at:end], ' ')
		r.at = end
	}
}
