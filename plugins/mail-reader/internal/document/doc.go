// Package document reads the files that are attached in place of a body. PDF
// gives text in the form of package visible; Word and RTF give HTML for that
// package to lay out.
package document

// maxUnpacked bounds what the compressed streams of one document may grow to.
const maxUnpacked = 32 << 20
