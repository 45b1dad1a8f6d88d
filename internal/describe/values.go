package describe

import (
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// Values describes Lookup::Values, which has no identifier and no attributes but those that the template gives it.
func Values() Description {
	properties := tree.NewMap().
		With("Inputs", tree.NewMap().With("Range", tree.NewString("10.0.0.0/16"))).
		With("Attributes", tree.NewMap().With("FirstSubnet", tree.NewString("cidr_subnet(Range, `8`, `0`)")))
	return Description{
		Summary: Summary{cfn.ValuesType, true},
		Search:  []string{"It asks AWS nothing."},
		Notes: []string{
			"Inputs names values, and Attributes computes others from them in JMESPath. Fn::GetAtt and Fn::Sub read either.",
			"Beside JMESPath's own functions there are " + strings.Join(props.AddedFunctions(), ", ") + ".",
		},
		Lookup: tree.NewMap().With("Values", tree.NewMap().With("Type", tree.NewString(cfn.ValuesType)).With("Properties", properties)),
	}
}
