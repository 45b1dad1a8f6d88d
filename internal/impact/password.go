package impact

import (
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// PasswordFix says what to write where looked-up text would be a password.
const PasswordFix = `Have CloudFormation fetch it: write "{{resolve:ssm-secure:NAME}}" or "{{resolve:secretsmanager:NAME:SecretString:KEY}}". A lookup may give the NAME.`

// FillsPassword reports whether a use puts looked-up text in a password property of its resource.
// Text that only says where the password is does not count: an ARN, a part of a dynamic reference, or a key of a mapping.
func FillsPassword(types catalog.Types, resource *tree.Node, use intrinsics.Use) bool {
	if !inProperties(use.Path) || use.Kind == tree.Bool || strings.HasPrefix(use.Value.Scalar(), "arn:") ||
		!types.IsPassword(resource.Get("Type").Scalar(), use.Path[3:]) && !passesPassword(resource, use) {
		return false
	}
	if use.Whole {
		// A check does not know the value yet.
		return use.Value != nil || use.Attribute != "" && !strings.HasSuffix(use.Attribute, "Arn")
	}
	expression := resource
	for _, step := range use.Path[2:] {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(expression.Elements()) {
			expression = expression.Items[i]
		} else if inner := expression.Get(step); inner != nil {
			expression = inner
		}
	}
	return expression.Get("Fn::FindInMap") == nil && expression.Get("Fn::ImportValue") == nil &&
		!expression.Any(func(part *tree.Node) bool { return strings.Contains(part.Scalar(), "{{resolve:") })
}

// passesPassword goes by the name of a nested stack's parameter, since the macro never sees its declaration.
// A resource's identifier or name is let through: the nested stack may fetch the password by it.
func passesPassword(resource *tree.Node, use intrinsics.Use) bool {
	return cfn.IsChild(resource) && len(use.Path) > 4 && use.Path[3] == "Parameters" && catalog.EndsInPassword(use.Path[4:]) &&
		use.Attribute != "" && use.Attribute != "Name"
}
