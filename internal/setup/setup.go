// Package setup connects Bowhead to coding agents, and takes it out of them again.
package setup
