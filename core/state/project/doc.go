// Package project runs the pipeline for one project and keeps its graph current.
//
// Nothing watches the disk. Each request starts a check, or joins one that has not begun, and the
// check does as little as it can. It stats the files and folders that the last run looked at
// (package statcache); if none has changed, the accepted graph answers. Otherwise it selects the
// inputs again and compares their fingerprint with the graph's. Only if that differs do the lanes run.
//
// Files may be saved while the lanes work. So the inputs are checked again afterwards, and the
// analysis is repeated until they were the same before and after. Lanes also read paths that were
// not selected, such as an imported file. They report these as probes, which join the fingerprint.
// So do the schema files, since which of them are read depends on what the lanes find.
//
// A stable analysis goes to the gate. Once accepted it is a generation: a graph and a record of how
// it was made, which never change. Requests are answered from memory at once, and a single writer
// publishes the newest generation behind them. Several processes may share a project; each reloads
// what another has published.
//
// Two locks divide the state. Project.work is held for a whole check or analysis. Project.mu guards
// what a status request needs, and is never held for long.
package project
