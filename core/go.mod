module github.com/cascade-graph/cascade/core

go 1.26.0
