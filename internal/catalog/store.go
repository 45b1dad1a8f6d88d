package catalog

import (
	"bufio"
	"compress/flate"
	_ "embed"
	"fmt"
	"strconv"
	"strings"
)

// index has a line "NAME OFFSET" for each type, sorted by name.
//
//go:embed data/index.txt
var index string

// blocks has, at each offset in the index, a DEFLATE stream of lines "NAME RECORD".
//
//go:embed data/types.bin
var blocks string

// Find returns the embedded facts about a type. Every call decodes them afresh.
func Find(name string) (*Type, bool) {
	t := withNative(name, stored(name))
	return t, t != nil
}

// stored returns what was generated from the type's schema, or nil.
func stored(name string) *Type {
	offset, ok := lineOf(index, name)
	if !ok {
		return nil
	}
	t, err := load(name, offset)
	if err != nil {
		// The data is part of the binary, and a test decodes all of it.
		panic(fmt.Sprintf("the embedded catalog is damaged at %s: %v", name, err))
	}
	return t
}

// Names returns the names of the embedded types, sorted.
func Names() []string {
	names := make([]string, 0, strings.Count(index, "\n"))
	for line := range strings.Lines(index) {
		name, _, _ := strings.Cut(line, " ")
		names = append(names, name)
	}
	return sorted(append(names, nativeNames()...))
}

func load(name, offset string) (*Type, error) {
	start, err := strconv.Atoi(offset)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewReader(flate.NewReader(strings.NewReader(blocks[start:])))
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if text, ok := strings.CutPrefix(line, name+" "); ok {
			return decode(name, text)
		}
	}
}
