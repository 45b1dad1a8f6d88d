//go:build linux

// Package bench measures the built Lambda against its targets, and fails when one is missed. Run it with make bench.
package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

// stackName is that of the stack which is being deployed.
const stackName = "shop"

// invocation is what a new process used, from its start to its last answer.
type invocation struct {
	fragment  string
	failure   string
	wall, cpu time.Duration
	peakMB    float64
	calls     fakeaws.Stats
}

// invoke starts bin/bootstrap and plays Lambda's runtime API to it for that many events, all alike.
func invoke(b *testing.B, fake *fakeaws.Server, fragment []byte, times int) invocation {
	b.Helper()
	fake.Reset()
	return invokeAmongOthers(b, fake, fragment, times)
}

// invokeAmongOthers is invoke without resetting the fake, whose counts and rate limits other processes are using.
func invokeAmongOthers(b *testing.B, fake *fakeaws.Server, fragment []byte, times int) invocation {
	b.Helper()
	return run(b, fake, job{fragment: fragment, times: times})
}

// job is what one process is asked, and how it should answer.
type job struct {
	fragment []byte
	// stack is the setting StackName, or "" for none.
	stack string
	times int
	env   []string
	// status is macro.Success by default.
	status string
}

func run(b *testing.B, fake *fakeaws.Server, j job) invocation {
	b.Helper()
	request := macro.Request{RequestID: "1", Region: fakeaws.DefaultRegion, AccountID: fakeaws.DefaultAccount, Fragment: j.fragment}
	if j.stack != "" {
		request.Params = map[string]jsontext.Value{"StackName": []byte(strconv.Quote(j.stack))}
	}
	event, err := json.Marshal(request)
	check(b, err)
	events, answers := make(chan []byte, 1), make(chan []byte, 1)
	runtime := httptest.NewServer(runtimeAPI(events, answers))
	defer runtime.Close()

	process := exec.Command("../../bin/bootstrap")
	process.Env = slices.Concat(fake.Env(), j.env, []string{"AWS_LAMBDA_RUNTIME_API=" + runtime.Listener.Addr().String()})
	started := time.Now()
	check(b, process.Start())
	var answer []byte
	for range j.times {
		events <- event
		select {
		case answer = <-answers:
		case <-time.After(time.Minute):
			_ = process.Process.Kill()
			b.Fatal("the function did not answer")
		}
	}
	done := invocation{wall: time.Since(started), calls: fake.Stats()}
	// The peak that wait reports would include this process's own, from before the exec.
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Process.Pid))
	_ = process.Process.Kill()
	_ = process.Wait()
	done.cpu = process.ProcessState.UserTime() + process.ProcessState.SystemTime()

	var response macro.Response
	if err := json.Unmarshal(answer, &response); err != nil || response.Status != cmp.Or(j.status, macro.Success) {
		b.Fatalf("the function answered %q: %v %.1000s", response.Status, err, response.ErrorMessage)
	}
	done.fragment, done.failure = string(response.Fragment), response.ErrorMessage
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(peak, &done.peakMB)
	check(b, err)
	done.peakMB /= 1024
	return done
}

func runtimeAPI(events <-chan []byte, answers chan<- []byte) http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("GET /2018-06-01/runtime/invocation/next", func(w http.ResponseWriter, r *http.Request) {
		select {
		case event := <-events:
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", "1")
			w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(time.Now().Add(time.Minute).UnixMilli(), 10))
			w.Header().Set("Lambda-Runtime-Invoked-Function-Arn", "arn:aws:lambda:"+fakeaws.DefaultRegion+":"+fakeaws.DefaultAccount+":function:DataLookup")
			_, _ = w.Write(event)
		case <-r.Context().Done():
		}
	})
	api.HandleFunc("POST /2018-06-01/runtime/invocation/1/response", func(w http.ResponseWriter, r *http.Request) {
		answer, _ := io.ReadAll(r.Body) // a short one fails to parse
		answers <- answer
		w.WriteHeader(http.StatusAccepted)
	})
	return api
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func startFake(b *testing.B, text string) *fakeaws.Server {
	b.Helper()
	return awstest.Serve(b, text)
}

func asJSON(b *testing.B, text string) []byte {
	b.Helper()
	document, err := template.Read("template", bytes.NewBufferString(text))
	check(b, err)
	return document.Root.JSON()
}

// mustHold makes sure that what was timed gave the right answer.
func mustHold(b *testing.B, output, want string) {
	b.Helper()
	if !strings.Contains(output, want) {
		b.Fatalf("the output lacks %s:\n%.2000s", want, output)
	}
}

// figures has each run's measurement by unit.
type figures map[string][]float64

func (f figures) add(unit string, value float64) { f[unit] = append(f[unit], value) }

// report gives the medians, and fails where one is above its target.
func (f figures) report(b *testing.B, targets map[string]float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	medians := map[string]float64{}
	for unit, values := range f {
		medians[unit] = slices.Sorted(slices.Values(values))[len(values)/2]
		b.ReportMetric(medians[unit], unit)
	}
	for unit, target := range targets {
		if medians[unit] > target {
			b.Errorf("the target is %g %s, and the medians are %v", target, unit, medians)
		}
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
