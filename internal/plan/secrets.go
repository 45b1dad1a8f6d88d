package plan

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// hideSecrets masks the values of a plan's changes, so that no view can show a secret.
func (p *planner) hideSecrets(plan *Plan) {
	for _, r := range plan.Resources {
		for _, c := range r.Changes {
			p.hide(c, r.Type, c.Steps)
		}
	}
	for _, r := range plan.Outputs {
		for _, c := range r.Changes {
			if len(c.Steps) == 0 || c.Steps[0] == "Value" {
				p.hide(c, "", []string{r.Name})
			} else {
				p.hide(c, "", c.Steps)
			}
		}
	}
}

func (p *planner) hide(c *Change, typeName string, steps []string) {
	// What a secret takes the place of, or gives way to, is likely a secret too.
	if c.deployed != nil && c.today != nil && (c.deployed.holdsSecret() != c.today.holdsSecret() ||
		fetchesSecret(c.Deployed) != fetchesSecret(c.Today) || catalog.HoldsCredential(c.Deployed) != catalog.HoldsCredential(c.Today)) {
		c.Deployed, c.Today = mask(c.Deployed), mask(c.Today)
		return
	}
	c.Deployed, c.Today = p.withoutSecrets(typeName, steps, c.Deployed), p.withoutSecrets(typeName, steps, c.Today)
}

// withoutSecrets masks the secret parts of a value, which may be a whole parent that is added or removed.
func (p *planner) withoutSecrets(typeName string, steps []string, n *tree.Node) *tree.Node {
	switch {
	case n == nil:
		return nil
	case p.types.IsSecretPlace(typeName, steps, n), (n.IsScalar() || n.Get("Fn::Join") != nil) && catalog.HoldsCredential(joinedText(n)):
		return mask(n)
	case n.Is(tree.List):
		return n.Map(func(item *tree.Node) *tree.Node { return p.withoutSecrets(typeName, steps, item) })
	case n.Is(tree.Map):
		return n.MapKeyed(func(f tree.Field) *tree.Node {
			return p.withoutSecrets(typeName, append(slices.Clip(steps), f.Key), f.Value)
		})
	}
	return n
}

// joinedText returns all the texts in a value as one, since a URL's password may be a part of its own.
func joinedText(n *tree.Node) *tree.Node {
	var text strings.Builder
	n.Any(func(part *tree.Node) bool {
		text.WriteString(part.Scalar())
		return false
	})
	return tree.NewString(text.String())
}

func fetchesSecret(n *tree.Node) bool {
	return n.Any(func(part *tree.Node) bool {
		return strings.Contains(part.Scalar(), "{{resolve:secretsmanager:") || strings.Contains(part.Scalar(), "{{resolve:ssm-secure:")
	})
}

// mask leaves an absent value absent.
func mask(n *tree.Node) *tree.Node {
	if n == nil {
		return nil
	}
	return tree.NewString(stack.Mask)
}

// HideSecrets masks those of a lookup's moved values that may be secrets: a credential or a secret path that an earlier release
// recorded, and an SSM value or an output that goes to a secret place, or that is no longer used and may have gone to one.
func HideSecrets(s *project.Stack, lookup, typeName string, changes []ValueChange) {
	if len(changes) == 0 {
		return
	}
	types := catalog.Types{}
	secretPlace := func(d project.Destination) bool {
		return !d.Indirect && len(d.Path) > 2 && types.IsSecretPlace(d.ResourceType, d.Path[2:], nil)
	}
	goesToSecret := func(attribute string) bool {
		reaches := func(name, attribute string) bool {
			return slices.ContainsFunc(s.DestinationsOf(name, attribute), secretPlace)
		}
		// An attribute that a Lookup::Values has folded into this lookup is not written in the template, and so has no destinations of its own.
		return reaches(lookup, attribute) || slices.ContainsFunc(s.Output.Lookups, func(l transform.Lookup) bool {
			return slices.ContainsFunc(l.Attributes, func(computed string) bool {
				return slices.Contains(l.Sources[computed], intrinsics.Reference{Name: lookup, Attribute: attribute}) && reaches(l.Name, computed)
			})
		})
	}
	for i, v := range changes {
		if catalog.HoldsCredential(v.Deployed) || catalog.HoldsCredential(v.Today) ||
			v.Today == nil && types.IsSecretPlace(typeName, strings.Split("Properties."+v.Attribute, "."), v.Deployed) ||
			query.MayBePrivate(typeName, v.Attribute) && (v.Today == nil || goesToSecret(keep.UsedAttribute(v.Attribute))) {
			changes[i].Deployed, changes[i].Today = mask(v.Deployed), mask(v.Today)
		}
	}
}
