package extract

import (
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

var (
	blank  = (*syntax.Draft).Blank
	asName = (*syntax.Draft).Name
)

// scriptRepairs lists the valid JavaScript that the grammars reject or misread.
func scriptRepairs() []syntax.Repair {
	return []syntax.Repair{
		usingDeclarations,
		syntax.Respell(`\b(using)\s*[^\s\w$]`, asName),
		// Import attributes, and the phases of an import.
		syntax.Respell(`['"][ \t]*((?:with|assert)\s*\{[^{}]*\})`, blank),
		syntax.Respell(`\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)`, blank),
		syntax.Respell(`\bimport(\.(?:defer|source))\s*\(`, blank),
		syntax.Respell(`\b(accessor)[ \t]+[\w$#\['"]`, blank),
		// A member whose name starts like an operator, after a line with no semicolon.
		syntax.Respell(`\n\s*(in(?:stanceof)?)(?:[\d_$(<]|\??:)`, asName),
		// Escapes that only a tagged template may hold, and any in a template type.
		syntax.Respell("(\\\\[`$\\\\a-z])", asName),
		syntax.Respell(`(\x00)`, blank),
	}
}

const typeKeyword = `(any|bigint|boolean|never|number|object|string|symbol|unknown)`

// typeRepairs lists the same for TypeScript.
func typeRepairs() []syntax.Repair {
	return append(scriptRepairs(),
		typedTags, importTypes, callSignatures,
		syntax.Respell(`\bexport\s+(type)\s*\*`, blank),
		syntax.Respell(`[{,]\s*(type)\s+as\s*[,}]`, blank),
		syntax.Respell(`\bkeyof\s+(readonly)\s`, blank),
		// Variance: <in out T>
		syntax.Respell(`\b(in\s+out|in|out)\s+(?:/\*.*?\*/\s*)?[\w$]+\s*(?:[,>=]|extends\b)`, variance),
		// ['a'?]
		syntax.Respell(`['"\w\])](\?)\s*[,\]]`, blank),
		// { [K in T] }, with no type
		syntax.Respell(`(\[\s*\w+\s+in\s[^\[\]]*\][+-]?\??)\s*;?\s*\}`, asName),
		// T extends (infer U extends V ? A : B) ? …
		syntax.Respell(`\(\s*(infer)\s+\w+\s+extends\s[^()?]*\?`, blank),
		// f<<T>(a: T) => void>()
		syntax.Respell(`\w<(<[^<>]*>)\(`, blank),
		// [a as T] = b
		syntax.Respell(`\w(\s+(?:as|satisfies)\s+\w+)\]\s*=[^=]`, blank),
		// Modifiers in an order that the grammar lacks. None of these bears on analysis.
		syntax.Respell(`\bdefault\s+(abstract)\s+class\s*(?:[<{]|extends\b|implements\b)`, blank),
		syntax.Respell(`\babstract\s+(override)\s+[\w$#\[]`, blank),
		syntax.Respell(`\b(?:static|readonly|abstract)\s+(declare)\s+[\w$#\[]`, blank),
		syntax.Respell(`\b(static)\s+(?:readonly\s+)?\[\s*\w+\s*:`, blank),
		// Keywords as the names of members, tuple elements and parameters.
		syntax.Respell(`\b(abstract|accessor)\s*[?!]?[:;=(<]`, asName),
		syntax.Respell(`(?:\b(?:let|const|var)\s|[?:=(])\s*(as|satisfies)\s*[=(.,):;]`, asName),
		syntax.Respell(`[\[,]\s*`+typeKeyword+`\??:`, asName),
		syntax.Respell(`(\([^()]*\))\s*=>`, parameterNames),
		// Decorators that are more than a name or a call: @(a[0]), @a!, @a()(), @a().b
		syntax.Respell(`(@)\(`, func(d *syntax.Draft, start, end int) {
			d.Blank(start, max(start, syntax.AfterBracket(d.Text(), end)))
		}),
		syntax.Respell(`@[\w$.]+(!)`, blank),
		syntax.Respell(`@[\w$.]+\([^()]*\)((?:\.[\w$]+|\([^()]*\))+)`, blank),
		// An overload of a nameless function says nothing that its implementation does not.
		syntax.Respell(`(\bexport\s+default\s+function\s*[(<][^{};]*;)`, blank),
	)
}

var entity = regexp.MustCompile(`^&(?:#[xX][[:xdigit:]]{1,6}|#\d{1,5}|[A-Za-z]{1,30});`)

// ampersands mends a bare & in the text or an attribute of an element. After an error the tree
// cannot be trusted to tell text from code, so it becomes |, which is valid wherever & is.
func ampersands(d *syntax.Draft) {
	if !d.HasError() {
		return
	}
	for at := range d.Each("&") {
		parent := d.NodeAt(at).Parent()
		isOperator := parent.Kind() == "intersection_type" || parent.Field("operator").Kind() == "&&"
		if d.NearError(at) && (!isOperator || parent.Parent().IsError()) && !entity.MatchString(d.Text()[at:]) {
			d.Put(at, "|")
		}
	}
}

var usingDeclaration = regexp.MustCompile(`^using[ \t]+[\w$]+\s*(?:=[^=>]|:|of\s)`)

// usingDeclarations respells using as const. One grammar lacks it, and the other takes it for an assignment.
func usingDeclarations(d *syntax.Draft) {
	text := d.Text()
	for at := range d.Each("using ") {
		isCode := d.NodeAt(at).Kind() == "using" || d.NearError(at) && (at == 0 || !isNamePart(text[at-1]))
		if !isCode || !usingDeclaration.MatchString(text[at:]) {
			continue
		}
		d.Put(at, "const")
		if before, awaits := strings.CutSuffix(strings.TrimRight(text[:at], " \t"), "await"); awaits {
			d.Blank(len(before), at)
		}
	}
}

func isNamePart(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// typedTags blanks the type arguments of tag<T>`…`, which read as two comparisons where they are
// no error, or as those of all that stands before. tagTypeArguments reads them from the original text.
func typedTags(d *syntax.Draft) {
	text := d.Text()
	for at := range d.Each("`") {
		end := len(strings.TrimRight(text[:at], " \t\r\n"))
		if !strings.HasSuffix(text[:end], ">") || strings.HasSuffix(text[:end], "=>") {
			continue
		}
		closing := d.NodeAt(end - 1)
		isInstantiation := closing.Parent().Parent().Kind() == "instantiation_expression"
		if closing.FieldName() != "operator" && !isInstantiation && !d.NearError(end-1) {
			continue
		}
		if start := typeArgumentsBefore(text, end); start >= 0 {
			d.Blank(start, end)
		}
	}
}

// typeArgumentsBefore returns where the type arguments that stop at end start, or -1.
func typeArgumentsBefore(text string, end int) int {
	const longest = 16 << 10 // beyond it a tag is left with its syntax error
	for start := end - 1; start > max(0, end-longest); start-- {
		if text[start] != '<' || !isNamePart(text[start-1]) && !strings.ContainsAny(text[start-1:start], ")]!") {
			continue
		}
		if syntax.AfterBracket(text[:end], start) == end {
			if inside := text[start:end]; strings.Contains(inside, "&&") || strings.Contains(inside, "||") {
				return -1
			}
			return start
		}
	}
	return -1
}

// variance tells a modifier from the operator in by what comes before it.
func variance(d *syntax.Draft, start, end int) {
	if before := tokenBefore(d, start); before == "<" || before == "," || before == "const" {
		d.Blank(start, end)
	}
}

var importedMember = regexp.MustCompile(`^\s*\.\s*([\w$]+)`)

// importTypes makes a plain name of the import("m") in a type. Among the type
// arguments of a call, that too reads as a comparison.
func importTypes(d *syntax.Draft) {
	text := d.Text()
	for at := range d.Each("import(") {
		before, isQuery := strings.CutSuffix(text[:at], "typeof ")
		misread := strings.HasSuffix(before, "<") && d.NodeAt(len(before)-1).FieldName() == "operator"
		if !misread && !d.NearError(at) {
			continue
		}
		end := syntax.AfterBracket(text, at+len("import"))
		if end < 0 {
			continue
		}
		member := importedMember.FindStringSubmatch(text[end:])
		if isQuery || member != nil && member[1] != "then" && member[1] != "catch" && member[1] != "finally" {
			d.Name(at, end)
		}
	}
}

// callSignatures ends the member before "<T>(a: T): U" with the semicolon that the line break stands for.
func callSignatures(d *syntax.Draft) {
	if !d.HasError() {
		return
	}
	text := d.Text()
	for at := range d.Each("<") {
		indent := len(strings.TrimRight(text[:at], " \t"))
		if indent == at || !strings.HasSuffix(text[:indent], "\n") ||
			d.NodeAt(at).Parent().Kind() == "jsx_opening_element" {
			continue
		}
		end := syntax.AfterBracket(text, at)
		if end > 0 && strings.HasPrefix(text[end:], "(") && endsType(tokenBefore(d, at)) {
			d.Put(at-1, ";")
		}
	}
}

// tokenBefore steps back over spaces and comments, which belong to no token.
func tokenBefore(d *syntax.Draft, at int) string {
	for at--; at >= 0; at-- {
		if n := d.NodeAt(at); n.Exists() && !n.First().Exists() {
			return d.Text()[n.Start():n.End()]
		}
	}
	return ""
}

func endsType(token string) bool {
	if token == "" || token == "=>" || token == "return" || token == "extends" {
		return false
	}
	last := token[len(token)-1]
	return isNamePart(last) || strings.IndexByte(`])}>'"`, last) >= 0
}

var (
	bareParameter   = regexp.MustCompile(`[(,]\s*` + typeKeyword + `\b`)
	renamedProperty = regexp.MustCompile(`:\s*` + typeKeyword + `\b`)
)

// parameterNames mends (string) => void and ({ a: string }) => void, where the keyword names a parameter.
func parameterNames(d *syntax.Draft, start, end int) {
	list := d.Text()[start:end]
	pattern := bareParameter
	if inside := strings.TrimSpace(list[1 : len(list)-1]); strings.HasPrefix(inside, "{") {
		pattern, list = renamedProperty, list[:strings.IndexByte(list, '}')+1]
	} else if strings.ContainsAny(list, "<[") {
		return
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(list, -1) {
		d.Name(start+match[2], start+match[3])
	}
}
