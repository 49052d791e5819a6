// Package dispatch says which overrides a call can run, given the type of its receiver.
//
// It looks at the class hierarchy alone: the subtypes that can have instances, that share a class path
// with the caller, and whose type arguments fit. Narrowing the receiver's type by where its value came
// from is the job of package dataflow, which then asks here.
//
// A base class can have thousands of subtypes and as many callers, so nothing here may cost their
// product. A long list of targets is worked out once for each module, the subtypes of a generic class
// are filed by type argument, and many overrides of one method become one [TargetSet] in the graph.
package dispatch
