package resolver

import (
	"context"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// lookedElsewhere is for an identifier that was not found. It fails if that is an ARN of another
// region or account, since AWS calls such a resource not found whether or not it exists.
func (s *search) lookedElsewhere(ctx context.Context, identifier string) error {
	if named, _ := tree.ParseJSON([]byte(identifier)); len(named.Entries()) == 1 {
		identifier = named.Fields[0].Value.Scalar()
	}
	parts := strings.Split(identifier, ":")
	if len(parts) < 6 || parts[0] != "arn" {
		return nil
	}
	region, owner := diag.Clip(parts[3], 40), parts[4]
	if region != "" && region != s.place.Region {
		return diag.New(diag.InvalidLookup, "its ARN is in %s, but it was looked for in %s", region, s.place.Region).WithFix("Add Region: %s.", region)
	}
	// One part of a longer identifier may name another account's resource, to which this account's is attached.
	if !accountForm.MatchString(owner) || len(s.Type.Identifier) > 1 {
		return nil
	}
	account, err := s.account(ctx)
	switch {
	case notInSnapshot(err):
		return nil
	case err != nil || account == owner:
		return err
	}
	return diag.New(diag.HiddenData, "its ARN is of account %s, but it was looked for in %s, where it cannot be seen", owner, account).
		WithFix("Check the ARN, or look in that account with RoleArn.")
}
