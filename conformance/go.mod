module github.com/cascade-graph/cascade/conformance

go 1.26.0
