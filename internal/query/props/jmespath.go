package props

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/functions"
	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
)

// Everything stands for all properties among an Expression's names.
const Everything = "*"

const maxExpressionBytes = 4096

// Names of the checks that are woven into an expression. No author can spell them.
const (
	checkOrdered = "ordered?"
	checkSize    = "size?"
	checkObject  = "object?"
	checkList    = "list?"
	checkTime    = "time?"
)

// Expression is a JMESPath expression that cannot give an unordered or silently null answer.
type Expression struct {
	Source string
	// Names has the top-level properties that it reads, sorted, and Everything if it reads the whole.
	Names []string
	// Patterns has the patterns and replacements that are written in it.
	Patterns []string
	root     parsing.ASTNode
}

// Compile parses and vets a JMESPath expression.
func Compile(source string) (*Expression, error) {
	if len(source) > maxExpressionBytes {
		return nil, fmt.Errorf("it is longer than %d bytes", maxExpressionBytes)
	}
	return memo.Recovered(func() (*Expression, error) {
		root, err := parsing.NewParser().Parse(source)
		if err != nil {
			return nil, err
		}
		e := &Expression{Source: source, Patterns: patternsIn(root)}
		if e.walk(root, true) {
			e.Names = append(e.Names, Everything)
		}
		slices.Sort(e.Names)
		e.Names = slices.Compact(e.Names)
		// Under a parent, the root is vetted as any child is.
		e.root, err = vet(parsing.ASTNode{NodeType: parsing.ASTPipe, Children: []parsing.ASTNode{root}}, nil)
		return e, err
	})
}

// walk collects the top-level names under n, given whether its input is the
// resource itself. It reports whether its output is the resource itself.
func (e *Expression) walk(n parsing.ASTNode, top bool) bool {
	switch n.NodeType {
	case parsing.ASTField:
		if name, ok := n.Value.(string); ok && top {
			e.Names = append(e.Names, name)
		}
		return false
	case parsing.ASTCurrentNode, parsing.ASTIdentity:
		return top
	case parsing.ASTRootNode:
		return true
	case parsing.ASTSubexpression, parsing.ASTIndexExpression, parsing.ASTPipe:
		for _, child := range n.Children {
			top = e.walk(child, top)
		}
		return top
	}
	for i, child := range n.Children {
		projected := i > 0 && (n.NodeType == parsing.ASTProjection || n.NodeType == parsing.ASTFilterProjection)
		if e.walk(child, top && !projected && n.NodeType != parsing.ASTExpRef) {
			e.Names = append(e.Names, Everything)
		}
	}
	return false
}

// vet refuses what can be refused now, and weaves in checks for the rest.
func vet(n parsing.ASTNode, variables []string) (parsing.ASTNode, error) {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		if n.NodeType == parsing.ASTBinding && i == 0 {
			continue
		}
		// The library parses an assignment anywhere, and anything after let.
		assigns := child.NodeType == parsing.ASTBinding && child.Children[0].NodeType == parsing.ASTVariable
		if inLet := n.NodeType == parsing.ASTBindings; inLet && !assigns || !inLet && child.NodeType == parsing.ASTBinding {
			return n, errors.New("= belongs only in let $name = value; compare with ==")
		}
		var err error
		if n.Children[i], err = vet(child, variables); err != nil {
			return n, err
		}
		if child.NodeType == parsing.ASTBindings {
			for _, binding := range child.Children {
				variables = append(slices.Clip(variables), fmt.Sprint(binding.Children[0].Value))
			}
		}
	}
	switch n.NodeType {
	case parsing.ASTProjection, parsing.ASTFilterProjection, parsing.ASTFlatten, parsing.ASTIndexExpression:
		// The library knows the slice of a string by its place in the tree, so that stays as it is.
		if left := n.Children[0]; left.NodeType != parsing.ASTIndexExpression || left.Children[1].NodeType != parsing.ASTSlice {
			n.Children[0] = checked(checkList, left)
		}
	}
	switch n.NodeType {
	case parsing.ASTField:
		holder := checked(checkObject, parsing.ASTNode{NodeType: parsing.ASTCurrentNode})
		holder.Children = append(holder.Children, parsing.ASTNode{NodeType: parsing.ASTLiteral, Value: n.Value})
		return parsing.ASTNode{NodeType: parsing.ASTSubexpression, Children: []parsing.ASTNode{holder, n}}, nil
	case parsing.ASTVariable:
		if !slices.Contains(variables, fmt.Sprint(n.Value)) {
			return n, fmt.Errorf("no let defines %v", n.Value)
		}
	case parsing.ASTValueProjection:
		return n, errors.New("* on an object gives its values in no fixed order")
	case parsing.ASTFunctionExpression:
		return n, vetFunction(fmt.Sprint(n.Value), n.Children)
	case parsing.ASTMultiSelectList, parsing.ASTMultiSelectHash, parsing.ASTProjection, parsing.ASTFilterProjection:
		return checked(checkSize, n), nil
	case parsing.ASTComparator, parsing.ASTArithmeticExpression, parsing.ASTArithmeticUnaryExpression:
		if n.Value == parsing.TOKEQ || n.Value == parsing.TOKNE {
			// Comparing two large values is slow, and a filter can do it for each item without any other call.
			n.Children[0] = checked(checkTime, n.Children[0])
			break
		}
		for i, child := range n.Children {
			if child.NodeType == parsing.ASTLiteral {
				if err := numeric(child.Value); err != nil {
					return n, err
				}
			}
			n.Children[i] = checked(checkOrdered, child)
		}
	}
	return n, nil
}

func checked(check string, n parsing.ASTNode) parsing.ASTNode {
	return parsing.ASTNode{NodeType: parsing.ASTFunctionExpression, Value: check, Children: []parsing.ASTNode{n}}
}

func vetFunction(name string, arguments []parsing.ASTNode) error {
	switch f, added := addedFunction(name); {
	case !added:
	case len(arguments) != len(f.parameters):
		return fmt.Errorf("%s() has the wrong number of arguments; write %[1]s(%s)", name, strings.Join(f.parameters, ", "))
	case name == regexReplace:
		return vetReplace(arguments)
	default:
		return nil
	}
	if name == "keys" || name == "values" || name == "items" {
		return fmt.Errorf("%s() gives its result in no fixed order", name)
	}
	var names []string
	for _, f := range functions.GetDefaultFunctions() {
		names = append(names, f.Name)
	}
	if slices.Contains(names, name) {
		return nil
	}
	if near := diag.Nearest(name, append(names, AddedFunctions()...)); near != "" {
		return fmt.Errorf("there is no function %s(), but there is %s()", name, near)
	}
	return fmt.Errorf("there is no function %s()", name)
}
