package install_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
)

func TestUninstallTakesNoEmptyAnswerForAnEmptyBucket(t *testing.T) {
	for _, kind := range []string{"Empty", "Bare"} {
		f := installed(t, "")
		f.SetMishaps(fakeaws.Mishap{Kind: kind, Action: "s3:ListBucketVersions"})
		run(t, "", "uninstall --yes", 1, "empty")
		f.wantChanges(t)
	}
}

func TestUninstallAfterTheBucketWasDeletedByHand(t *testing.T) {
	f := installed(t, "")
	f.EditBuckets(func(b fakeaws.Buckets) { delete(b, ownBucket) })
	if said := run(t, "", "uninstall --yes", 0); strings.Contains(said, "stay") {
		t.Errorf("nothing stays, but it says:\n%s", said)
	}
	f.wantChanges(t, "eu-west-1 DELETE datalookup", "eu-west-1 DELETE datalookup-code")
}

func TestUninstallAfterTheBucketsStackWasDeletedByHand(t *testing.T) {
	f := installed(t, "")
	f.EditBuckets(func(b fakeaws.Buckets) { delete(b, ownBucket) })
	f.EditStack("eu-west-1", "datalookup-code", func(s *fakeaws.Stack) { s.Status = "DELETE_COMPLETE" })
	if said := run(t, "", "uninstall --yes", 0); strings.Contains(said, "stay") {
		t.Errorf("nothing stays, but it says:\n%s", said)
	}
	f.wantChanges(t, "eu-west-1 DELETE datalookup")
}
