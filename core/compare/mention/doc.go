// Package mention searches text for the name of a table or column. It is the
// backstop of a check: when a change takes a name away, code that no lane
// understood may still use it, and only its spelling can show that.
//
// The search must find the name in any language without crying wolf. So a name
// counts as a whole identifier in one of its usual spellings, never as a part
// of a longer one; comments, prose, tests and old migrations are passed over;
// and a column's name that several tables share counts only in a file that
// could be about the right one. The less likely a file is to hold unread data
// access, the more evidence its Reading asks for.
package mention
