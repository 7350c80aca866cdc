// Package setup puts Bowhead into an agent's settings files, and takes it out again. The user's
// other settings stay as they are, with their order and their comments.
package setup
