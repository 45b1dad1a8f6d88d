// Package call makes calls to AWS: once for all who want the answer, within the service's
// rate limit, page after page, and with each failure explained. It knows no resource type.
package call

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// Service describes one AWS service.
type Service[Client, Options any] struct {
	// ID is the SDK's ServiceID, and New its NewFromConfig.
	ID  string
	New func(aws.Config, ...func(*Options)) *Client
	// Prefix starts the service's IAM actions, if that is not ID in lower case without spaces.
	Prefix string
	// Actions maps an operation to its IAM action, without the prefix, where the two differ.
	Actions map[string]string
	// Global is set if all regions share one rate limit.
	Global bool
	// MayBeEmpty has the operations whose answer leaves out a list that has no items, or may hold nothing at all.
	// From any other operation, such an answer is a fault.
	MayBeEmpty []string
}

// action returns the IAM action of a failed call to the service.
func (s Service[Client, Options]) action(err error) string {
	call := innermostCall(err)
	if call == nil || call.ServiceID != s.ID {
		return actionOf(err) // such as a call for credentials
	}
	prefix, name, _ := strings.Cut(actionOf(err), ":")
	if s.Prefix != "" {
		prefix = s.Prefix
	}
	if other, ok := s.Actions[name]; ok {
		name = other
	}
	return prefix + ":" + name
}

// Operation is a method of an SDK client, written as (*ec2.Client).DescribeVpcs.
type Operation[Client, Options, In, Out any] = func(*Client, context.Context, *In, ...func(*Options)) (*Out, error)

// Ask makes a call once in a Session. Callers with the same input share AWS's answer, so none may change it.
func Ask[Client, Options, In, Out any](
	ctx context.Context, c *Conn, service Service[Client, Options], op Operation[Client, Options, In, Out], input In,
) (*Out, error) {
	out, err := Once(ctx, c, input, func() (*Out, error) { return Send(ctx, c, service, op, input) })
	return out, c.asNotFound(err)
}

// Send makes a call when the service's rate limit allows, and explains a failure. It tries
// again after throttling and after faults that pass. Nothing is remembered.
func Send[Client, Options, In, Out any](
	ctx context.Context, c *Conn, service Service[Client, Options], op Operation[Client, Options, In, Out], input In,
) (*Out, error) {
	var tries attempts
	tries.deadline, _ = ctx.Deadline()
	cfg := c.cfg
	cfg.Retryer = tries.newRetryer
	cfg.APIOptions = append(slices.Clip(cfg.APIOptions), refuseEmpty(service.MayBeEmpty), tries.limitEach)
	client := service.New(cfg) // it holds no connections, so a new one is cheap
	g := c.gate(service.ID, service.Global)
	var out *Out
	err := g.do(ctx, func() (err error) {
		out, err = op(client, ctx, &input)
		return err
	})
	if err == nil || ctx.Err() == nil {
		return out, explain(service.action(err), err)
	}
	stopped := diag.Diagnostic{Code: stopCode(ctx.Err()), Cause: "no answer had come from " + service.ID, Err: abandoned{ctx.Err()}}
	switch status := statusOf(tries.fault); {
	case status >= http.StatusInternalServerError:
		stopped.Cause = fmt.Sprintf("%s was failing with HTTP status %d", service.ID, status)
	case tries.fault != nil:
		stopped.Cause = "calls to " + service.ID + " kept failing"
	case g.throttling():
		stopped.Code, stopped.Cause = diag.Throttled, "AWS was throttling calls to "+service.ID
	}
	return nil, stopped
}

// Once runs fetch once for each place and question in a Session. The question is any value that JSON can
// hold, and its Go type is part of it. It must hold everything that the answer depends on.
func Once[Question, V any](ctx context.Context, c *Conn, question Question, fetch func() (V, error)) (V, error) {
	return once(ctx, c.session, answerKey{place: c.place, kind: (*Question)(nil), question: spell(question)}, fetch)
}

func spell[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a %T cannot be written as JSON: %v", value, err))
	}
	return string(text)
}

// answerKey names one remembered answer.
type answerKey struct {
	place resolver.Place
	// kind is a nil pointer to the question's type.
	kind     any
	question string
	// round counts the callers that gave up before the answer came.
	round int
}

// abandoned wraps the error of the context under which a call was being made.
type abandoned struct{ error }

func (a abandoned) Unwrap() error { return a.error }

// once shares one answer between all who want it. When the caller that is
// fetching it gives up, another that still has time takes over.
func once[V any](ctx context.Context, s *Session, key answerKey, fetch func() (V, error)) (V, error) {
	for ; ; key.round++ {
		answer, err := s.answers.Do(key, func() (any, error) { return fetch() })
		if ctx.Err() != nil || !errors.As(err, new(abandoned)) {
			value, _ := answer.(V)
			return value, err
		}
	}
}

// WithNotFound returns a Conn on which Ask takes those error codes to mean resolver.ErrNotFound.
// "ValidationError: does not exist" is that code with those words in AWS's message.
func (c *Conn) WithNotFound(codes []string) *Conn {
	with := *c
	with.notFound = codes
	return &with
}

func (c *Conn) asNotFound(err error) error {
	if !diag.Is(err, diag.AWSFailure) {
		return err
	}
	answer := answerIn(err)
	if answer == nil || !slices.ContainsFunc(c.notFound, func(pattern string) bool {
		code, words, _ := strings.Cut(pattern, ": ")
		return code == answer.ErrorCode() && strings.Contains(answer.ErrorMessage(), words)
	}) {
		return err
	}
	return NotFound(actionOf(err) + " found no such resource")
}

// gateKey is what AWS sets a rate limit for.
type gateKey struct{ account, region, service string }

func (c *Conn) gate(service string, global bool) *gate {
	key := gateKey{c.account, c.place.Region, service}
	if global {
		key.region = ""
	}
	g, _ := c.session.gates.Do(key, func() (*gate, error) { return newGate(), nil })
	return g
}
