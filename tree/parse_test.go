package tree

import (
	"encoding/json"
	"testing"
)

func TestStringsWithAndWithoutEscapes(t *testing.T) {
	for _, written := range []string{`""`, `"a"`, `"é"`, `"\""`, `"a\"b"`, `"a\\"`, `"\\\"b"`, `"\u0041b"`} {
		var want string
		if err := json.Unmarshal([]byte(written), &want); err != nil {
			t.Fatal(err)
		}
		if alone, err := ParseJSON([]byte(written)); err != nil || alone.Text != want {
			t.Errorf("%s gave %v, %v", written, alone, err)
		}
		if object, err := ParseJSON([]byte(`{` + written + `: ` + written + `}`)); err != nil || !object.Get(want).Equal(NewString(want)) {
			t.Errorf("%s as key and value gave %v, %v", written, object, err)
		}
	}
}
