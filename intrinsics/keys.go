package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// CloudFormation has no function that computes a key. So a key may name what Interpreter.InKeys
// accepts, as the text of an Fn::Sub would: "${Cluster.Issuer}:sub". Any other variable in a key stays.

// keyVariable is a reference in a key, and where it stands there.
type keyVariable struct {
	Reference
	start, end int
}

func (in *Interpreter) keyVariables(key string, identifiers []string) (found []keyVariable) {
	if in.InKeys == nil || !strings.Contains(key, "${") || IsLoopKey(key) {
		return nil
	}
	for _, at := range variable.FindAllStringIndex(key, -1) {
		ref := parseReference(strings.TrimSpace(key[at[0]+2 : at[1]-1]))
		if key[at[0]] == '$' && !hidden(ref, identifiers) && in.InKeys(ref.Name) {
			found = append(found, keyVariable{ref, at[0], at[1]})
		}
	}
	return found
}

// withValues returns an entry with a value in the place of each variable of its key.
// It is not safe if looked-up text made a function or any part of a reference.
func withValues(f tree.Field, variables []keyVariable, values []*Node) (_ tree.Field, safe bool) {
	var pieces []tree.Piece
	written, done, braced := cutter{rest: f.Pieces()}, 0, false
	for i, v := range variables {
		pieces = append(written.appendTo(pieces, v.start-done), values[i].Pieces()...)
		written.take(v.end - v.start)
		done, braced = v.end, braced || strings.Contains(values[i].Text, "{")
	}
	key := tree.Concatenate(written.appendTo(pieces, len(f.Key)-done)...)
	opened := strings.Count(key.Text, "${")+strings.Count(key.Text, "&{") > strings.Count(f.Key, "${")+strings.Count(f.Key, "&{")-len(variables)
	safe = !braced && !opened && !isFunctionKey(key.Text) && strings.Count(key.Text, marker) <= strings.Count(f.Key, marker)
	if f.Key, f.Mix = key.Text, nil; key.Data {
		f.Mix = &tree.Mix{Pieces: key.Pieces()}
	}
	return f, safe
}

func unsafeKey(name string, f tree.Field) Problem {
	return newProblem(diag.UnsafeValue, name, f.Origin, "a looked-up value would turn the key "+diag.Clip(f.Key, 100)+" into a function or a reference", refusalFix)
}

// repeatedKeys reports each key that has become the same as another. It quotes them only as they were written.
func repeatedKeys(written, fields []tree.Field) (problems []Problem) {
	seen := make(map[string]int, len(fields))
	for i, f := range fields {
		if first, repeated := seen[f.Key]; repeated && !IsLoopKey(f.Key) {
			problems = append(problems, newProblem(diag.RepeatedKey, "", f.Origin,
				"the keys "+diag.Clip(written[first].Key, 100)+" and "+diag.Clip(written[i].Key, 100)+" come to the same text", "Remove one of them, or make them differ."))
		}
		seen[f.Key] = i
	}
	return problems
}

// inProperties reports whether the current node is or lies in a resource's properties, which SAM's Globals are too.
func (s *substitution) inProperties() bool {
	path := s.site.Path
	return len(path) > 2 && (path[0] == "Resources" && path[2] == "Properties" || path[0] == "Globals")
}

// key writes the values that the scope knows into a key.
func (s *substitution) key(f tree.Field, at place) tree.Field {
	variables := s.in.keyVariables(f.Key, s.site.Loops)
	if len(variables) == 0 || !s.inProperties() {
		return f
	}
	uses, here := len(s.Uses), &Node{Origin: tree.Origin{Line: f.Origin.Line}}
	values := make([]*Node, len(variables))
	for i, v := range variables {
		values[i], _ = s.replace(v.Reference, here, argumentOf(text))
	}
	if !at.inCall {
		s.reportMissing(uses)
	}
	if slices.ContainsFunc(values, func(value *Node) bool { return !value.IsScalar() }) {
		return f
	}
	out, safe := withValues(f, variables, values)
	if !safe {
		s.Problems = append(s.Problems, unsafeKey(variables[0].Name, f))
		return f
	}
	return out
}

// keys returns the entries of a map with their keys evaluated. It reports false if one is not known, or is wrong.
func (e *evaluation) keys(n *Node) ([]tree.Field, bool) {
	var fields []tree.Field
	known := true
	for i, f := range n.Fields {
		variables := e.in.keyVariables(f.Key, nil)
		if len(variables) == 0 {
			continue
		}
		here, values, scalars := &Node{Origin: f.Origin}, make([]*Node, len(variables)), true
		for j, v := range variables {
			values[j] = e.resolve(v.Reference, here)
			if scalars = scalars && values[j].IsScalar(); !values[j].IsScalar() && !values[j].Is(tree.Unknown) {
				e.fail(diag.InvalidFunction, here, "Name a single value.", "the key %s needs a single value but is given %s", diag.Clip(f.Key, 100), kindName(values[j]))
			}
		}
		if known = known && scalars; !scalars {
			continue
		}
		if fields == nil {
			fields = slices.Clone(n.Fields)
		}
		var safe bool
		if fields[i], safe = withValues(f, variables, values); !safe {
			known, e.problems = false, append(e.problems, unsafeKey(variables[0].Name, f))
		}
	}
	if fields == nil || !known {
		return n.Fields, known
	}
	repeats := repeatedKeys(n.Fields, fields)
	e.problems = append(e.problems, repeats...)
	return fields, len(repeats) == 0
}
