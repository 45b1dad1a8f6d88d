package transform

import (
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

func knowablePseudoParameters() []string {
	return []string{"AWS::AccountId", "AWS::Partition", "AWS::Region", stackName, "AWS::URLSuffix"}
}

func (g *parameters) pseudo(name string) intrinsics.Answer {
	answer, ok := g.answers[name]
	if !ok {
		answer = g.fetchPseudo(name)
		g.answers[name] = answer
	}
	if name == stackName && answer.State == intrinsics.Known {
		g.decisive[name] = true
	}
	return answer
}

func (g *parameters) fetchPseudo(name string) intrinsics.Answer {
	where := cfn.PartitionOf(g.Region)
	switch {
	case name == stackName:
		if answer := g.passed(name); answer.State != intrinsics.NotMine {
			return answer
		}
		return failed(diag.StackNotNamed, "AWS::StackName is not known: CloudFormation does not tell a macro",
			"Write Transform: [{Name: "+g.macro()+", Parameters: {StackName: !Ref AWS::StackName}}], and give the datalookup command --stack-name.")
	case g.offline() && name == "AWS::AccountId" && g.passed(name).State == intrinsics.Known:
		return g.passed(name)
	case g.offline() && (name == "AWS::AccountId" || g.Region == ""):
		return unknown()
	case name == "AWS::AccountId":
		account, err := g.Source.Account(g.ctx)
		if err != nil {
			d := diag.Of(err)
			return failed(d.Code, "AWS::AccountId is not known: "+d.Cause, d.Fix)
		}
		return known(tree.NewString(account))
	case g.Region == "":
		return failed(diag.AWSSettings, name+" is not known without a region", "Give --region.")
	case name == "AWS::Partition":
		return known(tree.NewString(where.Name))
	case name == "AWS::URLSuffix":
		return known(tree.NewString(where.URLSuffix))
	}
	return known(tree.NewString(g.Region))
}
