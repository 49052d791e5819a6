module github.com/cascade-graph/cascade/lanes/java

go 1.26.0
