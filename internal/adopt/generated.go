package adopt

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/datalookup/datalookup/tree"
)

// errGenerated is for a resource that only a name made up by CloudFormation tells from others. That is a pasted ID again.
const errGenerated = refusal("its name was generated and changes when it is replaced, so give its stack an output for it and run adopt again")

var lastWord = regexp.MustCompile(`.[-_]([A-Za-z0-9]{6,25})(?:\.fifo)?$`)

// isGenerated reports whether a name ends as those that CloudFormation makes up do: prod-Role-9Z8Y7X, or Secret-aB3dEfGhIjKl.
// Taking an author's name for one costs only a lookup that is not written.
func isGenerated(name string) bool {
	end := lastWord.FindStringSubmatch(name)
	if end == nil {
		return false
	}
	var upper, lower, digits int
	for _, r := range end[1] {
		switch {
		case unicode.IsUpper(r):
			upper++
		case unicode.IsLower(r):
			lower++
		default:
			digits++
		}
	}
	const usualLength = 12
	switch length := len(end[1]); {
	case length < usualLength:
		return lower == 0 && upper > 0 && digits > 0
	case upper == 0:
		// Some services want the name in lower case.
		return length <= usualLength+1 && lower > 0 && digits > 0 && strings.Count(name, "-") > 1
	default:
		return lower == 0 || length <= usualLength+1 && upper+digits > 3
	}
}

// hasGeneratedName reports that of a stack: one that is nested, or that a stack set made.
func (f *finder) hasGeneratedName(stack string) (bool, error) {
	parent, err := f.attribute(stackType, stack, "ParentId")
	return parent.Scalar() != "" || strings.HasPrefix(stack, "StackSet-") || isGenerated(stack), err
}

// findValue is find, but reads a resource with a generated name from an output of the stack that created it.
func (f *finder) findValue(named id) (reading, error) {
	l, err := f.find(named)
	if !errors.Is(err, errGenerated) {
		return reading{lookup: l, attribute: named.attribute}, err
	}
	identifier, err := f.locate(named)
	if err != nil {
		return reading{}, err
	}
	stacks, err := f.stack.Stacks(f.ctx)
	if err != nil {
		return reading{}, couldNotRead(err)
	}
	for _, s := range stacks {
		keys := slices.Sorted(maps.Keys(s.Outputs))
		i := slices.IndexFunc(keys, func(key string) bool { return s.Outputs[key] == named.text })
		if i < 0 {
			continue
		}
		// A stack that only passes the value on could stop doing so.
		created := map[string]bool{}
		if err := f.readOwn(s, created); err != nil {
			return reading{}, couldNotRead(err)
		}
		switch generated, err := f.hasGeneratedName(s.Name); {
		case err != nil:
			return reading{}, err
		case !generated && (created[identifier] || created[named.text]):
			return f.output(spell(tree.NewString(s.Name)), spell(tree.NewString(keys[i]))), nil
		}
	}
	return reading{}, errGenerated
}
