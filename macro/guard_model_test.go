package macro_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

// estate is an account that a test changes at random.
type estate struct {
	prod        string
	subnets     []int
	image, name int
	optional    bool
}

func (e *estate) change(r *rand.Rand) {
	switch r.IntN(6) {
	case 0:
		e.prod = pick(r, "vpc-0a", "vpc-0b")
	case 1, 2:
		e.subnets = pick(r, []int{2, 3}, []int{2, 3, 4}, []int{1, 2, 3}, []int{2}, []int{3})
	case 3:
		e.image++
	case 4:
		e.name++
	case 5:
		e.optional = !e.optional
	}
}

func (e *estate) account() string {
	text := network(e.prod, e.subnets...) + strings.TrimPrefix(images(1, e.image), "Resources:\n") +
		fmt.Sprintf("- {Type: AWS::SSM::Parameter, Properties: {Name: /name, Type: String, Value: name-%d}}\n", e.name)
	if e.optional {
		text += "- {Type: AWS::SSM::Parameter, Properties: {Name: /optional, Type: String, Value: there}}\n"
	}
	return text
}

// generatedTemplate returns one in which each lookup has one of some Keep settings, where "" is none.
func generatedTemplate(r *rand.Rand, keeps ...string) string {
	var text strings.Builder
	text.WriteString("Conditions:\n  Found: !Equals [!GetAtt Optional.Lookup.Found, true]\n  Lacking: !Not [!Condition Found]\n" +
		"  InA: !Equals [!Ref Vpc, vpc-0a]\n  Pair: !Equals [!GetAtt Subnets.Lookup.Count, 2]\n  Unused: !Equals [a, b]\nResources:\n")
	for _, lookup := range []string{
		"Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Prod: true}",
		"Subnets: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref Vpc}, Expect: OneOrMore",
		"Late: {Type: Lookup::EC2::Subnet, Properties: {Match: {SubnetId: {AnyOf: [s-3, s-4]}}, Expect: ZeroOrMore",
		"Image: {Type: Lookup::EC2::Image, Properties: {Owners: self, SortBy: CreationDate, Pick: Last",
		"Name: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /name",
		"Optional: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /optional, Expect: ZeroOrOne, Default: {Value: !GetAtt Image.Name}",
	} {
		if keep := pick(r, keeps...); keep != "" {
			lookup += ", Keep: " + keep
		}
		text.WriteString("  " + lookup + "}}\n")
	}
	condition := func() string { return pick(r, "Found", "Lacking", "InA", "Pair", "Unused") }
	var value func(depth int, leaves ...string) string
	value = func(depth int, leaves ...string) string {
		switch form := r.IntN(8); {
		case depth > 0 && form == 0:
			return fmt.Sprintf("!If [%s, %s, %s]", condition(), value(depth-1, leaves...), value(depth-1, leaves...))
		case depth > 0 && form == 1:
			return fmt.Sprintf("!Join [_, [%s, %s]]", value(depth-1, leaves...), value(depth-1, leaves...))
		}
		return pick(r, append(leaves, "fixed", "!Ref Vpc", "!GetAtt Vpc.CidrBlock", "!Select [0, !Ref Subnets]", "!Join [_, !Ref Subnets]",
			"!Ref Image", "!GetAtt Name.Value", "!GetAtt Optional.Value", "!Sub '${Name}-${Image.Architecture}'")...)
	}
	resource := func(leaves ...string) string {
		at, guard := pick(r, generatedPlaces()...), ""
		if r.IntN(5) == 0 {
			guard = "Condition: " + condition() + ", "
		}
		return fmt.Sprintf("{Type: %s, %sProperties: {%s: %s}}", at.typeName, guard, at.property, value(2, leaves...))
	}
	// The prefix keeps its value from being another's by chance, which only a deployment could tell.
	fmt.Fprintf(&text, "  Note: {Type: AWS::SSM::Parameter, Properties: {Value: !Join [_, [note, %s]]}}\n", value(1))
	for i := range 1 + r.IntN(3) {
		if r.IntN(5) == 0 {
			fmt.Fprintf(&text, "  Fn::ForEach::L%d: [Id, !Ref %s, {'R%[1]d&{Id}': %[3]s}]\n", i, pick(r, "Subnets", "Late"), resource("!Ref Id", "!Ref Id"))
		} else {
			fmt.Fprintf(&text, "  R%d: %s\n", i, resource("!GetAtt Note.Value"))
		}
	}
	return text.String()
}

// plannedLosses returns what plan says would be replaced or deleted if a processed template were deployed over a stack.
func plannedLosses(t *testing.T, deployed fakeaws.Stack, d deployment) (lost []string) {
	t.Helper()
	server := awstest.Start(t, fakeaws.World{Stacks: []fakeaws.Stack{deployed}})
	defer server.Close()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	in := plan.Input{Source: source.New(server.Config(), "")}
	file, err := project.Read("processed", strings.NewReader(string(d.template.JSON())))
	check(err)
	in.Deployed, err = stack.New(server.Config()).Stack(t.Context(), deployed.Name)
	check(err)
	in.Today, err = project.Walk(t.Context(), file, project.Options{Source: in.Source, Region: in.Deployed.Region})
	check(err)
	result, err := plan.Compare(t.Context(), in)
	check(err)
	for _, resource := range result.Resources {
		if resource.MayBeLost() {
			lost = append(lost, resource.Name)
		}
	}
	slices.Sort(lost)
	return lost
}

func TestAChangeInTheAccountReplacesNothingUnlessTheAuthorSaysSo(t *testing.T) {
	const seeds = 100
	outcomes := map[string]int{}
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 16))
		header, keeps := plainMacro, []string{""}
		switch seed % 4 {
		case 1:
			header = ""
		case 2:
			header, keeps = "", []string{"", "", "IfReplacing", "Always"}
		case 3:
			header = ifReplacing
		}
		text := generatedTemplate(r, keeps...)
		e := &estate{prod: "vpc-0a", subnets: []int{2, 3}, image: 2, optional: r.IntN(2) == 0}
		p := &pipeline{t: t, account: e.account()}
		first := p.deploys(header + text)
		if again := p.deploy(header + text); !first.template.Equal(again.template) {
			t.Fatalf("seed %d: nothing moved, but the result did: %s\n%s", seed, again.failure, text)
		}
		for range 1 + r.IntN(3) {
			e.change(r)
		}
		p.account = e.account()
		stack := *p.stack

		// losses holds plan to the schemas, whichever way the deployment went.
		losses := func(d deployment) []string {
			want := lostBySchemas(t, first.template, d.template)
			if got := plannedLosses(t, stack, d); !slices.Equal(got, want) {
				t.Fatalf("seed %d: plan loses %v and the schemas %v, with %+v in\n%s", seed, got, want, e, text)
			}
			return want
		}
		switch second := p.deploy(header + text); {
		case second.failure == "":
			if lost := losses(second); len(lost) > 0 {
				t.Fatalf("seed %d: %v would be lost, with %+v in\n%s%s", seed, lost, e, header, text)
			}
			outcomes[fmt.Sprint("changed: ", !first.template.Get("Resources").Equal(second.template.Get("Resources")))]++
		case header == ifReplacing, !strings.Contains(second.failure, "the answer has moved"):
			t.Fatalf("seed %d: %s, with %+v in\n%s%s", seed, second.failure, e, header, text)
		default:
			outcomes["stopped"]++
			// The stop was no false alarm: following the answers that caused it does lose something.
			if len(losses(p.deploys("Transform: {Parameters: {StackName: shop, Keep: Never}}\n"+text))) == 0 && len(keeps) == 1 {
				t.Fatalf("seed %d: stopped for nothing: %s, with %+v in\n%s", seed, second.failure, e, text)
			}
		}
	}
	if min(outcomes["stopped"], outcomes["changed: true"], outcomes["changed: false"]) < seeds/10 {
		t.Errorf("too few of one outcome to mean much: %v", outcomes)
	}
	t.Log(outcomes)
}
