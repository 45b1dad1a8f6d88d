// Package bundle holds the function's zip inside the datalookup command.
//
// The zip is a build product, so it is not in version control. make install and make dist
// copy it here and build with the tag "bundled". Any other build has none.
package bundle

// FunctionZip returns the zip, which is empty if the command was built without it.
func FunctionZip() []byte { return []byte(functionZip) }
