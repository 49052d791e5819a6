package fact

import (
	"slices"
	"strings"
)

// Lines turns byte offsets in one text into lines and columns.
type Lines struct{ starts []int32 }

// NewLines indexes text. Only a line feed ends a line.
func NewLines(text string) *Lines {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	for offset := 0; ; {
		i := strings.IndexByte(text[offset:], '\n')
		if i < 0 {
			return &Lines{starts}
		}
		offset += i + 1
		starts = append(starts, int32(offset))
	}
}

// Line returns the line that holds offset.
func (l *Lines) Line(offset int) int {
	line, _ := slices.BinarySearch(l.starts, int32(offset)+1)
	return line
}

// LineNear is Line for an offset that is likely to be in the given line, or in the next.
func (l *Lines) LineNear(offset, likely int) int {
	for line := max(likely, 1); line <= likely+1 && line < len(l.starts); line++ {
		if int(l.starts[line-1]) <= offset && offset < int(l.starts[line]) {
			return line
		}
	}
	return l.Line(offset)
}

// Span returns the span of the bytes from start up to end. EndLine holds the
// last of them, and EndColumn is the column after it.
func (l *Lines) Span(start, end int) Span {
	line, endLine := l.Line(start), l.Line(max(start, end-1))
	return Span{
		Start: start, Line: line, Column: start - int(l.starts[line-1]) + 1,
		End: end, EndLine: endLine, EndColumn: end - int(l.starts[endLine-1]) + 1,
	}
}
