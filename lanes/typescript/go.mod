module github.com/cascade-graph/cascade/lanes/typescript

go 1.26.0
