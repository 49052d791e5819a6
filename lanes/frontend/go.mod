module github.com/cascade-graph/cascade/lanes/frontend

go 1.26.0
