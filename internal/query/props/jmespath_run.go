package props

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/functions"
	"github.com/jmespath-community/go-jmespath/pkg/interpreter"

	"github.com/datalookup/datalookup/tree"
)

// This file is the JSON boundary: the library works on untyped values.

const (
	// maxResultBytes bounds every value on the way to a result.
	maxResultBytes = 4 << 20
	// maxWorkBytes bounds them all together, since nested projections multiply.
	maxWorkBytes = 16 * maxResultBytes
	// stepBytes is what a step costs beside its value.
	stepBytes = 64
)

// Search evaluates the expression. A null result is nil. If ctx ends first, the error is that of ctx.
func (e *Expression) Search(ctx context.Context, properties *tree.Node) (value *tree.Node, err error) {
	defer func() {
		if recover() != nil {
			value, err = nil, errors.New("a function cannot take the values that it was given")
		}
	}()
	r := run{stopped: ctx.Err, library: interpreter.NewFunctionCaller(functions.GetDefaultFunctions()...), spelling: map[float64]string{}}
	// Only what is named goes in, so that a long number elsewhere does no harm.
	input := map[string]any{}
	for _, f := range properties.Entries() {
		if slices.Contains(e.Names, f.Key) || slices.Contains(e.Names, Everything) {
			input[f.Key] = r.untyped(f.Value)
		}
	}
	result, err := interpreter.NewInterpreter(input, &r, nil).Execute(e.root, input)
	r.fail(err)
	value = Normal(r.typed(result), nil)
	return value, r.err
}

// run is one evaluation.
type run struct {
	// stopped returns an error once the deadline has passed.
	stopped func() error
	library interpreter.FunctionCaller
	// spelling has the text of each number in the input.
	spelling map[float64]string
	work     int
	// err is the first failure, which the library would turn into null inside a projection.
	err error
}

func (r *run) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// CallFunction runs the woven checks and the library's functions.
func (r *run) CallFunction(name string, arguments []any) (any, error) {
	r.fail(r.stopped())
	if name == checkTime {
		return arguments[0], r.err
	}
	if r.work += stepBytes; r.work > maxWorkBytes {
		r.fail(errors.New("it takes too many steps"))
	}
	if r.err != nil {
		return nil, r.err
	}
	result, err := r.call(name, arguments)
	r.fail(err)
	return result, err
}

func (r *run) call(name string, arguments []any) (any, error) {
	switch name {
	case checkOrdered:
		return arguments[0], numeric(arguments[0])
	case checkObject:
		if _, ok := arguments[0].([]any); ok {
			return nil, fmt.Errorf("%v is asked of a list, which gives null; put [] or a filter after the list's name", arguments[1])
		}
		return arguments[0], nil
	case checkList:
		if _, ok := arguments[0].(map[string]any); ok {
			return nil, errors.New("[...] is applied to an object, which gives null; name a key, or wrap it in to_array()")
		}
		items, _ := arguments[0].([]any)
		r.work += len(items)
		return arguments[0], nil
	case checkSize:
		return arguments[0], r.measure(arguments[0])
	}
	if f, added := addedFunction(name); added {
		return r.callAdded(f, arguments)
	}
	if tooCostly(name, arguments) {
		return nil, fmt.Errorf("%s() could make a value larger than %d MB", name, maxResultBytes>>20)
	}
	for i, argument := range arguments {
		// sort_by sorts in place.
		if items, ok := argument.([]any); ok {
			arguments[i] = slices.Clone(items)
		}
	}
	result, err := r.library.CallFunction(name, arguments)
	if err != nil {
		return nil, fmt.Errorf("%s() was given the wrong arguments or an absent value; not_null() can stand in for one", name)
	}
	return result, r.measure(result)
}

func (r *run) measure(value any) error {
	left := room(value, maxResultBytes)
	if r.work += maxResultBytes - left; left < 0 {
		return fmt.Errorf("it makes a value larger than %d MB", maxResultBytes>>20)
	}
	return nil
}

// tooCostly spots the calls whose result can be far larger than their arguments.
func tooCostly(name string, arguments []any) bool {
	size := func(i int) int {
		if i >= len(arguments) {
			return 0
		}
		return maxResultBytes - room(arguments[i], maxResultBytes)
	}
	switch {
	case (name == "pad_left" || name == "pad_right") && len(arguments) > 1:
		width, _ := arguments[1].(float64)
		return width > maxExpressionBytes
	case name == "replace":
		return size(0)*size(2) > maxWorkBytes
	case name == "split" && len(arguments) > 1:
		text, _ := arguments[0].(string)
		separator, _ := arguments[1].(string)
		return len(arguments) == 2 && strings.Count(text, separator) > maxResultBytes/8
	case name == "join":
		return size(0)*size(1) > maxWorkBytes
	}
	return false
}

// room returns how many of the bytes left remain after value, stopping once they run out.
func room(value any, left int) int {
	left -= 8
	switch value := value.(type) {
	case string:
		left -= len(value)
	case []any:
		for i := 0; i < len(value) && left >= 0; i++ {
			left = room(value[i], left)
		}
	case map[string]any:
		for _, item := range value {
			if left = room(item, left); left < 0 {
				break
			}
		}
	}
	return left
}

func numeric(operand any) error {
	if _, ok := operand.(string); ok {
		return errors.New("<, > and arithmetic give null for a string; wrap it in to_number()")
	}
	return nil
}

func (r *run) untyped(n *tree.Node) any {
	switch n.Kind {
	case tree.Bool:
		return n.Text == "true"
	case tree.String:
		return n.Text
	case tree.Number:
		value, err := strconv.ParseFloat(n.Text, 64)
		if err != nil || number(n.Text).Cmp(number(strconv.FormatFloat(value, 'g', -1, 64))) != 0 {
			r.fail(fmt.Errorf("the number %s would lose precision in JMESPath; read it by its path", n.Text))
		}
		r.spelling[value] = n.Text
		return value
	case tree.List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = r.untyped(item)
		}
		return items
	case tree.Map:
		fields := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			fields[f.Key] = r.untyped(f.Value)
		}
		return fields
	}
	return nil
}

func (r *run) typed(value any) *tree.Node {
	switch value := value.(type) {
	case nil:
		return nil
	case bool:
		return tree.NewBool(value)
	case string:
		// A short piece of a long text would keep all of it in memory.
		return tree.NewString(strings.Clone(value))
	case float64:
		text, ok := r.spelling[value]
		if !ok {
			if text = strconv.FormatFloat(value, 'f', -1, 64); math.IsNaN(value) || math.Abs(value) >= 1<<53 {
				r.fail(errors.New("its result is not a number that it can hold exactly"))
			}
		}
		return &tree.Node{Kind: tree.Number, Text: text}
	case []any:
		list := tree.NewList()
		for _, item := range value {
			list.Items = append(list.Items, r.typed(item))
		}
		return list
	case map[string]any:
		object := tree.NewMap()
		for key, item := range value {
			object.Fields = append(object.Fields, tree.Field{Key: key, Value: r.typed(item)})
		}
		return object
	}
	r.fail(errors.New("its result is no JSON value"))
	return nil
}
