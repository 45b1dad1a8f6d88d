package macro

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
)

const (
	defaultTimeout = 25 * time.Second
	// grace is the time after the deadline in which lookups may say how far they got.
	grace = 500 * time.Millisecond
	// margin is kept from the Lambda's own deadline: grace, and as much again to send the answer.
	margin = 2 * grace
)

// Handler answers events, from many goroutines if need be. It keeps nothing from one to the next.
type Handler struct {
	// Config has the function's credentials. Each event says which region to look in.
	Config aws.Config
	// Timeout is the time for one event's lookups. Zero means 25 seconds.
	Timeout time.Duration
	// Logger, which may be nil, gets a line for each lookup and each event, with where it looked and never what it found.
	Logger *slog.Logger

	// broken is given as the answer to every event, since CloudFormation hides a crash at start.
	broken error
}

// NewHandler returns a Handler with the AWS SDK's ordinary settings and the
// timeout in DATALOOKUP_TIMEOUT, which logs JSON to standard error.
func NewHandler(ctx context.Context) *Handler {
	h := &Handler{Logger: slog.New(slog.NewJSONHandler(os.Stderr, nil))}
	var err error
	if h.Config, err = config.LoadDefaultConfig(ctx); err != nil {
		h.broken = problem(diag.AWSSettings, "the function's AWS settings cannot be read: "+err.Error(), "")
	}
	if text := os.Getenv("DATALOOKUP_TIMEOUT"); text != "" {
		if h.Timeout, err = time.ParseDuration(text); err != nil || h.Timeout <= 0 {
			h.broken = problem(diag.AWSSettings, fmt.Sprintf("DATALOOKUP_TIMEOUT is %q, which is no duration above zero", text), "Set it on the function, as in 25s.")
		}
	}
	return h
}

func problem(code diag.Code, cause, fix string) error {
	return diag.Diagnostic{Code: code, Subject: "DataLookup", Cause: cause, Fix: fix}
}

// Invoke answers an event in JSON. Its error is always nil, because
// CloudFormation would show a Lambda error only as a malformed response.
func (h *Handler) Invoke(ctx context.Context, event []byte) ([]byte, error) {
	var (
		request  Request
		response Response
	)
	if err := json.Unmarshal(event, &request, lenient()); err != nil {
		response = h.logged(ctx, time.Now(), refuse(event, err))
	} else {
		response = h.Handle(ctx, request)
	}
	// The fragment is valid JSON already, and encoding it again would cost a tenth of the CPU time.
	fragment := response.Fragment
	response.Fragment = nil
	envelope, _ := json.Marshal(response, lenient())
	before, after, _ := bytes.Cut(envelope, []byte(`"fragment":null`))
	return slices.Concat(before, []byte(`"fragment":`), fragment, after), nil
}

// lenient leaves what is wrong inside a fragment to the template's reader, whose messages are better.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// refuse answers an event that is no Request, with as much of it as can be read.
func refuse(event []byte, err error) Response {
	var readable struct {
		RequestID string         `json:"requestId"`
		Fragment  jsontext.Value `json:"fragment"`
	}
	_ = json.Unmarshal(event, &readable, lenient())
	cause := "it is no JSON object"
	if semantic := new(json.SemanticError); errors.As(err, &semantic) && semantic.JSONPointer != "" {
		cause = diag.Clip(semantic.JSONPointer.LastToken(), 80) + " has the wrong type"
	}
	return Request{RequestID: readable.RequestID, Fragment: readable.Fragment}.failure(malformed(cause))
}

func malformed(cause string) error {
	return problem(diag.InvalidEvent, "this is not a macro event: "+cause, "Only CloudFormation should invoke this function.")
}

// Handle answers a request before Timeout or the context's deadline is far passed. It never panics.
func (h *Handler) Handle(ctx context.Context, request Request) Response {
	start := time.Now()
	timeout := cmp.Or(h.Timeout, defaultTimeout)
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		timeout = max(min(timeout, max(left-margin, left/2)), 0)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	answered := make(chan Response, 1)
	go func() {
		fragment, err := memo.Recovered(func() ([]byte, error) { return h.process(ctx, request) })
		if err != nil {
			answered <- request.failure(err)
			return
		}
		answered <- Response{RequestID: request.RequestID, Status: Success, Fragment: fragment}
	}()
	select {
	case response := <-answered:
		return h.logged(ctx, start, response)
	case <-time.After(timeout + grace):
		return h.logged(ctx, start, request.failure(problem(diag.Timeout, "time ran out", "Try again, or allow more time.")))
	}
}

func (h *Handler) log(ctx context.Context, message string, start time.Time, attributes ...slog.Attr) {
	if h.Logger != nil {
		h.Logger.LogAttrs(ctx, slog.LevelInfo, message, append(attributes, slog.Int64("ms", time.Since(start).Milliseconds()))...)
	}
}

// logged leaves the message out, since it quotes looked-up values.
func (h *Handler) logged(ctx context.Context, start time.Time, response Response) Response {
	h.log(ctx, "event", start, slog.String("requestId", diag.Clip(response.RequestID, 100)), slog.String("status", response.Status))
	return response
}
