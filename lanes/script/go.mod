module github.com/cascade-graph/cascade/lanes/script

go 1.26.0
