package transform

import (
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const listLoopFix = `Compute the list under a lookup's Attributes or in a Lookup::Values, as in Rules: "Cidrs[].{IpProtocol: 'tcp', CidrIp: @}", ` +
	"and read it with !GetAtt. Or have the loop make one resource for each item."

// loopsForItems finds the loops that use a lookup and stand where the items of a list should be.
func loopsForItems(template *tree.Node, types catalog.Types) (found findings) {
	declared, in := declare(template), &intrinsics.Interpreter{}
	cfn.EachEntry(template.Get("Resources"), nil, func(resource tree.Field, loops []string) {
		var visit func(n *tree.Node, path []string, isItem bool)
		visit = func(n *tree.Node, path []string, isItem bool) {
			if len(n.Entries()) == 1 && intrinsics.HoldsLoop(n) {
				usesLookup := cfn.IsLookup(resource.Value)
				declared.references(in, n, loops, func(*lookup, intrinsics.Reference, tree.Origin) { usesLookup = true })
				var shape *catalog.Property
				if t := types.Find(resource.Value.Get("Type").Scalar()); t != nil && len(path) > 0 {
					shape = props.Describe(t.Root, strings.Join(path, ".")).Property
				}
				if loop := n.Fields[0]; usesLookup && meansItems(loop, shape, isItem) {
					at := []string{"Resources", resource.Key}
					found.fail(diag.InvalidLoop, at, impact.PlaceName(slices.Concat(at, path)), int(loop.Origin.Line), listLoopFix,
						"%s stands where a list's items should be, but a loop can make only the keys of a map", diag.Clip(loop.Key, 100))
					return
				}
			}
			if function, argument := intrinsics.Call(n); function == "Fn::If" {
				for _, branch := range argument.Elements() {
					visit(branch, path, isItem)
				}
				return
			}
			_, argument := intrinsics.Call(n)
			intrinsics.Walk(n, nil, func(p intrinsics.Part) {
				if p.Role == intrinsics.ListItem {
					p.Key = strconv.Itoa(p.Index)
				}
				if p.Role != intrinsics.LoopList && !p.Value.IsScalar() {
					visit(p.Value, append(slices.Clip(path), p.Key), p.Role == intrinsics.ListItem && argument == nil)
				}
			})
		}
		visit(resource.Value.Get("Properties"), nil, false)
	})
	return found
}

// meansItems reports whether a loop that is all of a map cannot have been meant to make that map. The shape may be nil.
func meansItems(loop tree.Field, shape *catalog.Property, isItem bool) bool {
	identifier, body := intrinsics.Loop(loop)
	switch parts := loop.Value.Elements(); {
	case shape != nil && (shape.Kind == catalog.List || isItem && shape.Kind == catalog.Scalar):
		return true
	case body == nil:
		return len(parts) == 3 && !parts[2].Is(tree.Map) && (isItem || parts[2].Is(tree.List))
	}
	return isItem && slices.ContainsFunc(body.Fields, func(f tree.Field) bool {
		if intrinsics.IsLoopKey(f.Key) {
			return meansItems(f, shape, isItem)
		}
		if !strings.Contains(f.Key, "{"+identifier+"}") {
			// Each item would make this key again.
			return true
		}
		if shape == nil || shape.Kind != catalog.Object {
			return false
		}
		pattern := cfn.NamePattern(f.Key)
		for name := range shape.Fields {
			if pattern.MatchString(name) {
				return false
			}
		}
		return true
	})
}
