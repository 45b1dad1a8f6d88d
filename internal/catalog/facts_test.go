package catalog

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

func typesWithFacts() (names []string) {
	for line := range strings.Lines(facts) {
		if name, _, _ := strings.Cut(line, " "); name != "#" {
			names = append(names, name)
		}
	}
	return names
}

// onlyInTemplates reports whether a type is one that the registry never has.
func onlyInTemplates(name string) bool {
	return strings.HasPrefix(name, "AWS::Serverless::") || name == "AWS::CDK::Metadata"
}

func TestFactsAreSortedAndNameWhatExists(t *testing.T) {
	names := typesWithFacts()
	for i, name := range names {
		if i > 0 && names[i-1] >= name {
			t.Errorf("%s must come after %s, and only once", names[i-1], name)
		}
		f := FactsOf(name)
		if f.Holds == "" && (f.HoldsIf != nil || f.TakesSnapshot || f.DeletionPolicy != "") {
			t.Errorf("%s has facts about its data, but holds nothing", name)
		}
		if f.RefForm != "" && f.RefForm != refUnknown && f.RefForm.derivation() == nil {
			t.Errorf("%s: there is no RefForm %q", name, f.RefForm)
		}
		others := slices.Clone(f.StandsFor)
		for _, created := range f.AlsoCreates {
			others = append(others, created.Type)
		}
		for _, other := range others {
			find(t, other)
		}
		if onlyInTemplates(name) || strings.HasSuffix(name, "::*") {
			continue
		}
		paths := slices.Concat(f.Packaged, f.Ordered, f.Times, []string{f.AliasProperty, f.RefProperty, f.SecretIfURL})
		paths = slices.Concat(paths, slices.Collect(maps.Values(f.Mends)), slices.DeleteFunc(slices.Concat(f.Followed, f.FollowedBeside), func(a string) bool { return a == "Ref" }))
		if rule := f.SecretUnless; rule != nil {
			paths = append(paths, rule.Secret, rule.Property)
		}
		for _, c := range f.HoldsIf {
			paths = append(paths, c.At+"."+c.With, c.At+"."+c.Without)
		}
		root := find(t, name).Root
		for _, path := range paths {
			if path = strings.Trim(path, "."); path != "" && at(root, path) == nil {
				t.Errorf("%s has no %s", name, path)
			}
		}
	}
}

func TestJudgedTakesWholeNamesOnly(t *testing.T) {
	for _, name := range slices.Concat(typesWithFacts(), Names()) {
		if !Judged(name) && !slices.Contains(nativeNames(), name) {
			t.Errorf("%s was not found", name)
		}
	}
	for _, name := range []string{"", "#", "AWS::EC2::VP", "AWS::EC2::VPC ", "AWS::EC2::VPCs", "Zebra::Last::Type"} {
		if Judged(name) {
			t.Errorf("%q was found", name)
		}
	}
}

// A type without Holds counts as holding nothing, so a new type must fail this test until somebody has thought about it.
func TestEveryTypeHasBeenJudgedForData(t *testing.T) {
	judged, err := os.ReadFile("testdata/judged-for-data.txt")
	if err != nil {
		t.Fatal(err)
	}
	kinds := map[string][]string{}
	for _, name := range Names() {
		end := strings.LastIndex(name, "::")
		kinds[name[:end]] = append(kinds[name[:end]], name[end+2:])
	}
	for _, service := range slices.Sorted(maps.Keys(kinds)) {
		all := strings.Join(kinds[service], " ")
		digest := sha256.Sum256([]byte(all))
		if line := fmt.Sprintf("%s %x", service, digest[:4]); !strings.Contains(string(judged), line) {
			t.Errorf("the types of %s have changed, and are now: %s\nGive Holds in facts.txt to each that holds data. Then put this line in testdata/judged-for-data.txt:\n%s", service, all, line)
		}
	}
}

func TestSAMTypesHoldWhatTheyMake(t *testing.T) {
	for _, name := range typesWithFacts() {
		if own, made := FactsOf(name), FactsOf(CreatedType(name)); made.Holds != "" && own.Holds != made.Holds {
			t.Errorf("%s holds %q, but what it makes holds %q", name, own.Holds, made.Holds)
		}
	}
}

func TestAServicesLineAddsToEachOfItsTypes(t *testing.T) {
	if f := FactsOf("AWS::EC2::Volume"); !f.ListsEveryID || f.Holds != "files" {
		t.Errorf("a volume has %+v", f)
	}
	if !FactsOf("AWS::EC2::NewerThanTheCatalog").ListsEveryID || FactsOf("AWS::EC2Other::Thing").ListsEveryID {
		t.Error("the line must cover all of EC2, and no other service")
	}
}

func BenchmarkFactsOf(b *testing.B) {
	for b.Loop() {
		FactsOf("AWS::RDS::DBInstance")
	}
}
