package props

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/datalookup/datalookup/tree"
)

// Natural orders strings by their runs of digits as numbers, then by bytes: v9 before v10.
// Only equal strings tie.
func Natural(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		if x == "" || y == "" {
			return cmp.Compare(len(x), len(y))
		}
		i, j := digits(x), digits(y)
		if i == 0 || j == 0 {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		m, n := strings.TrimLeft(x[:i], "0"), strings.TrimLeft(y[:j], "0")
		if order := cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n)); order != 0 {
			return order
		}
		x, y = x[i:], y[j:]
	}
	return strings.Compare(a, b)
}

func digits(text string) int {
	i := 0
	for i < len(text) && text[i] >= '0' && text[i] <= '9' {
		i++
	}
	return i
}

// Order returns the comparison for these scalars. It is chosen for the whole
// set, because mixing comparison by value and by text gives no consistent order.
func Order(values []*tree.Node) func(a, b *tree.Node) int {
	byText := func(a, b *tree.Node) int { return Natural(a.Text, b.Text) }
	if !slices.ContainsFunc(values, func(n *tree.Node) bool { return n.Is(tree.Number) }) {
		times := make(map[string]time.Time, len(values))
		for _, value := range values {
			var err error
			if times[value.Text], err = time.Parse(time.RFC3339, value.Text); err != nil {
				return byText
			}
		}
		// As text, an offset or a fraction of a second would put them out of order.
		return func(a, b *tree.Node) int { return times[a.Text].Compare(times[b.Text]) }
	}
	numbers := make(map[string]*big.Float, len(values))
	for _, value := range values {
		if numbers[value.Text] = number(value.Text); numbers[value.Text] == nil {
			return byText
		}
	}
	return func(a, b *tree.Node) int { return numbers[a.Text].Cmp(numbers[b.Text]) }
}

// CompareWith orders a scalar against a bound, as Order would if the bound were one more value of its kind.
// If it could not be one, wanted says what the bound must be.
func CompareWith(value *tree.Node, bound string) (order int, wanted string) {
	switch {
	case value.Is(tree.Number) && number(bound) == nil:
		return 0, "a number"
	case IsTime(value.Text) && !IsTime(bound):
		return 0, WholeTime
	case IsTime(bound) && !IsTime(value.Text):
		return 0, "written as the value is, which is no RFC 3339 time"
	}
	other := tree.NewString(bound)
	return Order([]*tree.Node{value, other})(value, other), ""
}

// WholeTime says, as a part of a message, what a bound on a time must be.
const WholeTime = "a whole time, such as 2027-01-31T00:00:00Z"

// IsTime reports whether text is a time in the form of RFC 3339.
func IsTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}

// number parses a decimal number, or returns nil.
func number(text string) *big.Float {
	const precision = 256 // bits: over 70 digits
	n, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	if err != nil {
		return nil
	}
	return n
}
