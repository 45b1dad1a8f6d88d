package props

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

func TestAddedFunctions(t *testing.T) {
	resource, err := tree.ParseJSON([]byte(`{"Items": ["b", 1, "b", "1", {"a": 1, "z": 2}, {"z": 2, "a": 1}], "Dollar": "$1", "Long": "` + strings.Repeat("a", 20_000) + `"}`))
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		"distinct(Items)":  `["b",1,"1",{"a":1,"z":2}]`,
		"distinct(´[]´)":   `[]`,
		"distinct(Absent)": "failed: distinct() needs a list, but was given an absent value",
		"distinct()":       "refused: distinct() has the wrong number of arguments; write distinct(list)",
		"distnct(Items)":   "refused: there is no function distnct(), but there is distinct()",

		`from_json('{"b": 1.50, "a": [true]}')`: `{"a":[true],"b":1.50}`,
		`from_json('hunter2')`:                  "failed: from_json() was given text that is not JSON, repeats a key, or is nested too deep",
		`from_json('{"a": 1, "a": 2}')`:         "failed: from_json() was given text that is not JSON, repeats a key, or is nested too deep",
		`from_json('9007199254740993')`:         "failed: from_json() was given a number that would lose precision in JMESPath; store it as a string",
		`Items[].from_json(@)`:                  "failed: from_json() was given text that is not JSON, repeats a key, or is nested too deep",

		"to_base64('é?')":     `"w6k/"`,
		"from_base64('w6k/')": `"é?"`,
		"from_base64('w6k')":  "failed: from_base64() was given text that is not standard base64 with its padding",
		"from_base64('/w==')": "failed: from_base64() gives bytes that are not UTF-8 text, which no template can hold",
		"sha256('abc')":       `"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"`,
		"sha256(´1´)":         "failed: sha256() needs text, but was given a number",

		"regex_replace('a-b c-d', '(.)-(?P<x>.)', '${x}$$$1')": `"b$a d$c"`,
		"regex_replace('ab', 'x*', '-')":                       `"-a-b-"`,
		"regex_replace('ab', '(a)', Dollar)":                   `"$1b"`,
		"regex_replace('ab', Dollar, '')":                      "refused: regex_replace() needs its pattern written in quotes, so that no looked-up text can act as one",
		"regex_replace('ab', '(', '')":                         "refused: the pattern of regex_replace() is wrong: missing closing ): `(`",
		"regex_replace('ab', '(a)', '$1x')":                    "refused: the pattern of regex_replace() has no group 1x; write ${1} before a letter or a digit, and $$ for a dollar sign",
		"regex_replace(Long, 'a', '')":                         "failed: regex_replace() may replace at most 2500 matches of this pattern in a text of 20000 bytes",
		"regex_replace(Long[:300], 'a', Long)":                 "failed: regex_replace() could make a value larger than 4 MB, or takes too many steps",

		"cidr_subnet('10.0.0.0/16', ´8´, ´255´)":     `"10.0.255.0/24"`,
		"cidr_subnet('10.1.2.9/24', '4', '15')":      `"10.1.2.240/28"`,
		"cidr_subnet('2001:db8::/56', ´8´, ´162´)":   `"2001:db8:0:a2::/64"`,
		"cidr_subnet('10.0.0.0/16', ´8´, ´256´)":     "failed: cidr_subnet() needs n from 0 to 255 for 8 new bits",
		"cidr_subnet('10.0.0.0/16', ´17´, ´0´)":      "failed: cidr_subnet() needs newbits from 0 to 16 for a /16",
		"cidr_subnet('10.0.0.0/16', ´8´, ´1.5´)":     "failed: cidr_subnet() needs a whole number for n",
		"cidr_subnet('10.0.0.0', ´8´, ´1´)":          "failed: cidr_subnet() was given text that is no range such as 10.0.0.0/16 or 2001:db8::/56",
		"cidr_host('10.0.0.0/16', ´258´)":            `"10.0.1.2"`,
		"cidr_host('10.0.0.0/24', ´-1´)":             `"10.0.0.255"`,
		"cidr_host('::/0', ´-2´)":                    `"ffff:ffff:ffff:ffff:ffff:ffff:ffff:fffe"`,
		"cidr_host('10.0.0.0/24', ´-257´)":           "failed: cidr_host() was given an n outside a /24, whose addresses count from 0 to 255",
		"cidr_contains('10.0.0.0/16', '10.0.9.1')":   "true",
		"cidr_contains('10.0.0.0/16', '10.0.0.0/8')": "false",
		"cidr_contains('::/0', '10.0.0.0/8')":        "false",
		"cidr_contains('::/0', '2001:db8::/32')":     "true",

		// The forms that docs/adopt.md gives for Terraform's functions.
		"[split('a,b', ','), trim(' a '), upper('a'), replace('aa', 'a', 'b')]": `[["a","b"],"a","A","bb"]`,
		`from_items(zip(['k'], ['v']))`:                                         `{"k":"v"}`,
		`[['a'], ['b']][]`:                                                      `["a","b"]`,
	} {
		if got := search(resource, source); got != want {
			t.Errorf("%s\ngot  %.200s\nwant %s", source, got, want)
		}
	}
}
