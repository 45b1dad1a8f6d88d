// Command bootstrap is the Lambda function behind the DataLookup macro.
package main

import (
	"bytes"
	"context"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/go-json-experiment/json"

	"github.com/datalookup/datalookup/macro"
)

// collecting frees a warm function's memory between events, when almost nothing
// is live. A collection in the middle of a large template costs a tenth of its time.
type collecting struct {
	handler *macro.Handler
	warm    atomic.Bool
}

func (c *collecting) Invoke(ctx context.Context, event []byte) ([]byte, error) {
	if string(bytes.TrimSpace(event)) == macro.VersionRequest {
		return json.Marshal(macro.VersionResponse{Version: macro.Version})
	}
	if c.warm.Swap(true) {
		runtime.GC()
	}
	return c.handler.Invoke(ctx, event)
}

func main() {
	// At the MemorySize of macro-template.yaml, Lambda gives less than one core. A second thread would only add work and memory.
	runtime.GOMAXPROCS(1)
	// This leaves about 40 MB for an event before the collector starts by itself.
	debug.SetGCPercent(1000)
	debug.SetMemoryLimit(200 << 20)
	handler := macro.NewHandler(context.Background())
	handler.Logger = handler.Logger.With(slog.String("version", macro.Version))
	lambda.Start(&collecting{handler: handler})
}
