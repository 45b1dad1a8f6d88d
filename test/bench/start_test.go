//go:build linux

package bench

import (
	"os"
	"testing"
)

// BenchmarkFirstAnswer runs the standard workload against a fake that adds no delay, so that its cost is mostly that of starting.
func BenchmarkFirstAnswer(b *testing.B) {
	fake, fragment, f := startFake(b, standardAccount(1, 0)), asJSON(b, standardTemplate), figures{}
	for b.Loop() {
		done := invoke(b, fake, fragment, 1)
		mustHold(b, done.fragment, standardAnswer)
		f.add("times-json", float64(done.cpu)/float64(jsonUnit(b)))
		f.add("peak-MB", done.peakMB)
	}
	f.report(b, map[string]float64{"times-json": 1.5})
}

func BenchmarkZip(b *testing.B) {
	zip, err := os.Stat("../../bin/datalookup-lambda.zip")
	check(b, err)
	figures{"MB": {float64(zip.Size()) / 1e6}}.report(b, map[string]float64{"MB": 10})
}
