package transform

import "testing"

func TestPrivateTextIsReplacedWholeOrClipped(t *testing.T) {
	for _, c := range []struct{ text, message, want string }{
		{"prod", "Name=prod, found product", "Name=${P}, found product"},
		{"long-secret", "Name=xlong-secretx", "Name=x${P}x"},
		{"long.secret", "Name=long.... in eu-west-1", "Name=${P}. in eu-west-1"},
		{"long-secret", "Name=long-se... in eu-west-1", "Name=${P} in eu-west-1"},
		{"vpc-0abc", "found vpc-0def", "found vpc-0def"},
	} {
		if got := (privateText{c.text, "${P}"}).replaceIn(c.message); got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.text, c.message, got, c.want)
		}
	}
}
