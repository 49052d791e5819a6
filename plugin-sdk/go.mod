module github.com/cascade-graph/cascade/plugin-sdk

go 1.26.0
