//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

// jsonUnit is the CPU time that encoding/json takes to decode and encode the large template's event.
// CPU targets are multiples of it, so that they hold on any machine. Like the programs that it is compared
// with, it gets a process of its own: here, GOGC and the size of the fake would set the collector's pace.
func jsonUnit(b *testing.B) (unit time.Duration) {
	b.Helper()
	process := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkJSONUnit$", "-test.benchtime=10x")
	process.Env = []string{"PRINT_JSON_UNIT=1"}
	output, err := process.Output()
	check(b, err)
	_, err = fmt.Sscan(string(output), &unit)
	check(b, err)
	return unit
}

// BenchmarkJSONUnit is the process that jsonUnit starts.
func BenchmarkJSONUnit(b *testing.B) {
	if os.Getenv("PRINT_JSON_UNIT") == "" {
		b.Skip("the other benchmarks run it")
	}
	event := fmt.Appendf(nil, `{"requestId":"1","fragment":%s}`, largeTemplate(5250))
	before := cpuTime(b)
	for b.Loop() {
		var decoded any
		check(b, json.Unmarshal(event, &decoded))
		_, err := json.Marshal(decoded)
		check(b, err)
	}
	fmt.Println(int64(cpuTime(b)-before) / int64(b.N))
}
