//go:build !bundled

package bundle

const functionZip = ""
