//go:build bundled

package bundle

import _ "embed"

//go:embed function.zip
var functionZip string
