// Package set treats short slices as sets that keep their order.
package set

import (
	"slices"
)

// Union appends to list those of more that it lacks.
func Union[S ~[]T, T comparable](list S, more []T) S {
	for _, value := range more {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

// Without returns a copy of list without value.
func Without[T comparable](list []T, value T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return v == value })
}
