package macro

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
)

// This file leaves the trail of who asked for what: the log's lines, and the session names that CloudTrail shows.

const (
	// These are the limits of STS and of CloudFormation.
	longestSessionName = 64
	longestStackName   = 128
)

var (
	notInSessionName = regexp.MustCompile(`[^\w+=,.@-]`)
	roleForm         = regexp.MustCompile(`^arn:[a-z-]+:iam::\d{12}:role/[!-~]{1,576}$`)
	accountForm      = regexp.MustCompile(`^\d{12}$`)
)

// claimedStack returns the name of the stack that the caller says is being deployed, or "".
func (r Request) claimedStack() string {
	name, _ := r.stackName()
	// An ID ends in :stack/NAME/UUID.
	if _, rest, isID := strings.Cut(name, ":stack/"); isID {
		name, _, _ = strings.Cut(rest, "/")
	}
	return name[:min(len(name), longestStackName)]
}

// sessionName returns MACRO@STACK in a form that STS takes, so that no name can make a lookup fail.
func (r Request) sessionName() string {
	name := r.macro()
	if stack := r.claimedStack(); stack != "" {
		name += "@" + stack
	}
	if name = notInSessionName.ReplaceAllString(name, "-"); len(name) <= longestSessionName {
		return name
	}
	// The long names of nested stacks differ only at the end.
	end := fmt.Sprintf("=%.4x", sha256.Sum256([]byte(name)))
	return name[:longestSessionName-len(end)] + end
}

// watch returns what logs a line for each lookup, or nil if there is no log.
func (h *Handler) watch(request Request) func(context.Context, keep.Question) (context.Context, func(int, error)) {
	if h.Logger == nil {
		return nil
	}
	stack := request.claimedStack()
	return func(ctx context.Context, q keep.Question) (context.Context, func(int, error)) {
		start := time.Now()
		ctx, calls := call.CountCalls(ctx)
		return ctx, func(matches int, err error) {
			status := Success
			if err != nil {
				status = Failure
			}
			account, region := q.Place(request.AccountID, request.Region)
			role := q.Properties.Get("RoleArn").Scalar()
			h.log(ctx, "lookup", start,
				slog.String("requestId", diag.Clip(request.RequestID, 100)), stringIf(stack != "", "stack", stack),
				slog.String("name", q.Lookup), slog.String("type", q.Type),
				// Another lookup can supply these. Text of another form is no place, and may be any looked-up value.
				stringIf(accountForm.MatchString(account), "account", account),
				stringIf(call.IsRegion(region), "region", region),
				stringIf(roleForm.MatchString(role), "role", role),
				slog.String("question", q.Digest(request.AccountID, request.Region)),
				slog.String("status", status), slog.Int("matches", matches), slog.Int64("calls", calls.Load()))
		}
	}
}

// stringIf returns an attribute, or the empty one that a log leaves out.
func stringIf(wanted bool, key, value string) slog.Attr {
	if !wanted {
		return slog.Attr{}
	}
	return slog.String(key, value)
}
