package macro_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// shop is an account and a template, both of which a test changes at random.
type shop struct {
	images, subnets []int
	note            int

	keep            string
	revision, queue int
	tier            string
	readsFound      bool
}

func (s *shop) change(r *rand.Rand) {
	switch r.IntN(10) {
	case 0, 1:
		s.images = append(s.images, slices.Max(s.images)+1)
	case 2:
		s.images = s.images[len(s.images)-1:]
	case 3:
		s.subnets = append(s.subnets, len(s.subnets)+1)
	case 4:
		s.note++
	case 5:
		s.queue++
	case 6:
		s.revision++
	case 7:
		s.keep = pick(r, "Always", "IfReplacing", "IfReplacing", "Never")
	case 8:
		s.tier = pick(r, "1", "2")
	case 9:
		s.readsFound = !s.readsFound
	}
}

func (s *shop) account() string {
	text := images(s.images...) + fmt.Sprintf("- {Type: AWS::SSM::Parameter, Properties: {Name: /note, Type: String, Value: note-%d}}\n", s.note)
	for _, n := range s.subnets {
		for _, tier := range []string{"1", "2"} {
			text += fmt.Sprintf("- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-%s%02d, Tags: {Tier: '%[1]s', Team: café}}}\n", tier, n)
		}
	}
	return text
}

// template spells the same questions in another way each time, and gives the lookups other names.
func (s *shop) template(r *rand.Rand) string {
	shuffled := func(parts ...string) string {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		r.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		return strings.Join(parts, ", ")
	}
	image := shuffled(pick(r, "Owners: self", "Owners: [self]"), "SortBy: CreationDate", "Pick: Last", fmt.Sprintf(pick(r, "Revision: %d", "Revision: '%d'"), s.revision),
		pick(r, "", "Expect: One"), pick(r, "", "Region: eu-west-1"), pick(r, "", "Match: {State: available}"), pick(r, "", "Attributes: {Unused: Name}"))
	subnets := shuffled(pick(r, "Expect: OneOrMore", "Expect: {Min: 1}"), fmt.Sprintf(pick(r,
		"Tags: {Tier: %s, Team: café}", "Tags: [{Key: Team, Value: café}, {Value: '%s', Key: Tier}]", "Tags: {Team: café}, Match: {Tags.Tier: %s}"), s.tier))
	extra := ""
	if s.readsFound {
		extra = ", Tags: [{Key: Found, Value: !GetAtt IMAGE.Lookup.Found}]"
	}
	return strings.NewReplacer("IMAGE", pick(r, "Image", "Ami"), "SUBNETS", pick(r, "Subnets", "Private")).Replace(fmt.Sprintf(`
Transform: {Parameters: {StackName: shop, Keep: %s}}
Resources:
  IMAGE: {Type: Lookup::EC2::Image, Properties: {%s}}
  SUBNETS: {Type: Lookup::EC2::Subnet, Properties: {%s}}
  Note: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /note}}
  Launch: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: !Ref IMAGE}}}
  Server: {Type: AWS::EC2::Instance, Properties: {LaunchTemplate: {Version: !GetAtt Launch.LatestVersionNumber}%s}}
  Fn::ForEach::Mounts: [Id, !Ref SUBNETS, {"Mount&{Id}": {Type: AWS::EFS::MountTarget, Properties: {SubnetId: !Ref Id}}}]
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt Note.Value}}
  Queue: {Type: AWS::SQS::Queue, Properties: {VisibilityTimeout: %d}}
`, s.keep, image, subnets, extra, s.queue))
}

// modelled is a lookup as the model sees it.
type modelled struct {
	question, answer string
	kept             bool
}

func (s *shop) today() map[string]modelled {
	var mounts []string
	for _, n := range s.subnets {
		mounts = append(mounts, fmt.Sprintf("Mountsubnet%s%02d", s.tier, n))
	}
	return map[string]modelled{
		"image":   {fmt.Sprint(s.revision), fmt.Sprintf(`{"ImageId":"ami-%d"}`, slices.Max(s.images)), s.keep != "Never"},
		"subnets": {s.tier, strings.Join(mounts, " "), s.keep != "Never"},
		"note":    {"note", fmt.Sprintf(`"note-%d"`, s.note), s.keep == "Always"},
	}
}

func answersIn(d deployment) map[string]string {
	var mounts []string
	for _, f := range d.template.Get("Resources").Fields {
		if strings.HasPrefix(f.Key, "Mount") {
			mounts = append(mounts, f.Key)
		}
	}
	return map[string]string{"image": d.property("Launch", "LaunchTemplateData"), "subnets": strings.Join(mounts, " "), "note": d.property("Topic", "DisplayName")}
}

func TestAKeptAnswerNeverMovesUnlessItsQuestionDid(t *testing.T) {
	var heldBack atomic.Int64
	t.Cleanup(func() {
		if heldBack.Load() == 0 {
			t.Error("no answer was ever held back, so the sequences show nothing")
		}
	})
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 6))
			s := &shop{images: []int{1}, subnets: []int{1}, keep: "IfReplacing", tier: "1"}
			p, deployed := &pipeline{t: t}, map[string]modelled{}
			for step := range 30 {
				s.change(r)
				fault := pick(r, "", "", "", "", "Deny: [cloudformation:GetTemplate]\n", "Deny: [ec2:*]\n", fmt.Sprintf("FaultRate: 0.3\nSeed: %d\n", step))
				if p.account, p.timeout = fault+s.account(), 0; fault != "" {
					p.timeout = 300 * time.Millisecond
				}
				text := s.template(r)
				d := p.deploy(text)
				if d.failure != "" && fault != "" {
					continue
				}
				if d.failure != "" {
					t.Fatalf("step %d: %s", step, d.failure)
				}
				for name, want := range s.today() {
					if before := deployed[name]; want.kept && before.question == want.question && before.answer != want.answer {
						want.answer = before.answer
						heldBack.Add(1)
					}
					if got := answersIn(d)[name]; got != want.answer {
						t.Fatalf("step %d: %s is %s, want %s, in%s", step, name, got, want.answer, text)
					}
					// Without Keep, a new question that changes no resource is forgotten with the rest of Metadata.
					if want.kept || d.stored {
						deployed[name] = want
					}
				}
			}
		})
	}
}
