// Package stored declares the keys of what users store: records, lock files and snapshots.
//
// Those are read and written as trees, which keep lines and key order, so no value of these types is made.
// The readers take their keys from here, and the comments become docs/generated/json.md.
// A key that may be absent is tagged omitzero.
package stored

import "reflect"

// Keys are those of one map in a file.
type Keys struct{ Required, Optional []string }

// KeysOf returns the keys that one of this package's types declares.
func KeysOf[T any]() (keys Keys) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		switch {
		case field.Anonymous:
		case field.Tag.Get("json") == "":
			keys.Required = append(keys.Required, field.Name)
		default:
			keys.Optional = append(keys.Optional, field.Name)
		}
	}
	return keys
}
