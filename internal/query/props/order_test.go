package props

import (
	"cmp"
	"slices"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

func TestNaturalOrder(t *testing.T) {
	sorted := []string{
		"", "-1", "1.9", "1.10", "2", "10", "99999999999999999999998", "99999999999999999999999",
		"V1", "v", "v-1", "v09", "v9", "v9a", "v10", "va", "é",
	}
	for i, a := range sorted {
		for j, b := range sorted {
			if got := Natural(a, b); got != cmp.Compare(i, j) {
				t.Errorf("Natural(%q, %q) = %d", a, b, got)
			}
		}
	}
}

func TestNaturalIsATotalOrder(t *testing.T) {
	words := []string{""}
	for i := 0; len(words[i]) < 4; i++ {
		for _, letter := range []string{"0", "1", "9", ".", "a"} {
			words = append(words, words[i]+letter)
		}
	}
	slices.SortFunc(words, Natural)
	for i, a := range words {
		for j, b := range words {
			if Natural(a, b) != cmp.Compare(i, j) {
				t.Fatalf("%q and %q sort one way and compare another", a, b)
			}
		}
	}
}

func TestOrder(t *testing.T) {
	for given, want := range map[string]string{
		`[10, -2, 1.5, 1.25, 1e2, -10]`:        `[-10,-2,1.25,1.5,10,1e2]`,
		`[9007199254740993, 9007199254740992]`: `[9007199254740992,9007199254740993]`,
		`["10", 9.5, "-3"]`:                    `["-3",9.5,"10"]`,
		`["1.10", "1.9"]`:                      `["1.9","1.10"]`,
		`["default", 10, 9]`:                   `[9,10,"default"]`,
	} {
		items := parse(t, given).Items
		slices.SortFunc(items, Order(items))
		if got := string(tree.NewList(items...).JSON()); got != want {
			t.Errorf("%s sorts as %s, want %s", given, got, want)
		}
	}
}
