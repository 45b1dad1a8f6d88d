package main

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/datalookup/datalookup/test/acceptance/check"
)

// This file is about what the macro's role may read, and what Lambda lets run.

// parameterDenied is part of the macro's message for a parameter that it may not read.
const parameterDenied = "ssm:GetParameters"

func (s *suite) parameterPaths() check.Check {
	return check.New("Is a parameter outside ParameterPaths denied?", s.lookupResolves(), func(ctx context.Context, _ passed) (check.Finding, error) {
		_, err := s.lookUp(ctx, "outside", "/THE-PREFIX", "/outside-"+s.prefix)
		return judgeRefusal(nil, err, parameterDenied)
	})
}

// handlersWithoutDecrypt are for the common types whose handlers ask for kms:Decrypt, which the role denies.
func (s *suite) handlersWithoutDecrypt() []check.Check {
	return []check.Check{
		s.readsWithoutDecrypt("Lambda::Function", fixturesStack, "Function", "Handler"),
		s.readsWithoutDecrypt("Cognito::UserPool", "users", "UserPool", "UserPoolName"),
	}
}

func (s *suite) readsWithoutDecrypt(typeName, stackName, output, property string) check.Check {
	type target struct{ identifier, value string }
	denied := check.Control[target]{
		Shows: "IAM says that the role is denied `kms:Decrypt`, and the suite's own credentials read the resource.",
		Run: func(ctx context.Context) (target, error) {
			if err := s.roleIsDenied(ctx, "kms:Decrypt"); err != nil {
				return target{}, err
			}
			properties, identifier, err := s.readSpecimen(ctx, typeName, stackName, output)
			if err == nil && properties.Get(property).Scalar() == "" {
				err = errors.New("the suite's own read has no " + property)
			}
			return target{identifier, properties.Get(property).Scalar()}, err
		},
	}
	question := "Does the read handler of " + typeName + " work while the role denies kms:Decrypt?"
	return check.New(question, after(s.lookupResolves(), denied), func(ctx context.Context, want target) (check.Finding, error) {
		got, err := s.lookUp(ctx, "decrypt-"+strings.ToLower(output), "SSM::Parameter", typeName, "/THE-PREFIX", want.identifier, "Stored.Value", "Stored."+property)
		if refused(err) {
			return check.Fails("%v", err)
		} else if err != nil {
			return check.Finding{}, err
		}
		return check.HoldsIf(got == want.value, "the macro read %s as %q, and the suite as %q", property, got, want.value)
	})
}

func (s *suite) roleIsDenied(ctx context.Context, action string) error {
	installed, err := s.existing(ctx, s.prefix)
	if err != nil {
		return err
	}
	out, err := iam.NewFromConfig(s.cfg).SimulatePrincipalPolicy(ctx, &iam.SimulatePrincipalPolicyInput{
		PolicySourceArn: new(installed.Outputs["RoleArn"]), ActionNames: []string{action},
	})
	if err == nil && (len(out.EvaluationResults) != 1 || out.EvaluationResults[0].EvalDecision != iamtypes.PolicyEvaluationDecisionTypeExplicitDeny) {
		return errors.New("IAM does not say that the role is denied " + action)
	}
	return err
}

// otherCode publishes versions of the witness, which are removed with it.
func (s *suite) otherCode() check.Check {
	published := check.Control[error]{Shows: "A version with the right hash is published.", Run: func(ctx context.Context) (wrong, _ error) {
		client := lambda.NewFromConfig(s.cfg)
		name, err := s.output(fixturesStack, "Function")
		if err != nil {
			return nil, err
		}
		function, err := client.GetFunction(ctx, &lambda.GetFunctionInput{FunctionName: &name})
		if err != nil {
			return nil, err
		}
		// The wrong hash goes first, since Lambda publishes nothing for a function that has not changed.
		_, wrong = client.PublishVersion(ctx, &lambda.PublishVersionInput{FunctionName: &name, CodeSha256: new(strings.Repeat("A", 43) + "=")})
		_, err = client.PublishVersion(ctx, &lambda.PublishVersionInput{FunctionName: &name, CodeSha256: function.Configuration.CodeSha256})
		return wrong, err
	}}
	return check.New("Does Lambda refuse a version with another hash?", published, func(_ context.Context, wrong error) (check.Finding, error) {
		return judgeRefusal(nil, wrong, "InvalidParameterValueException")
	})
}
