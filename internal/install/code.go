package install

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io"
	"io/fs"
	"regexp"

	"github.com/datalookup/datalookup/internal/diag"
)

// largestZip is Lambda's limit on a function's code, even after it is unpacked.
const largestZip = 250 << 20

// Code is the function's zip.
type Code struct {
	zip []byte
	// key is made from the zip's hash, because CloudFormation updates the code only when the key changes.
	key string
}

var codeKeyPattern = regexp.MustCompile(`^datalookup/[0-9a-f]{64}\.zip$`)

func isCodeKey(key string) bool { return codeKeyPattern.MatchString(key) }

// ReadCode reads a zip and checks that Lambda could start it. Lambda itself would accept
// a program for the wrong machine, and then fail every deployment that uses the macro.
func ReadCode(name string, r io.Reader) (Code, error) {
	wrong := func(cause string) (Code, error) {
		return Code{}, diag.Diagnostic{
			Code: diag.UnreadableFile, File: name, Cause: cause,
			Fix: "Give the datalookup-lambda.zip that make lambda or make dist builds.",
		}
	}
	content, err := io.ReadAll(io.LimitReader(r, largestZip))
	if err != nil {
		return wrong("cannot read the file: " + err.Error())
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return wrong("this is not a zip, or not a whole one")
	}
	info, err := fs.Stat(archive, "bootstrap")
	if err != nil {
		return wrong("this zip has no file named bootstrap at its top")
	}
	if info.Size() > largestZip {
		return wrong("the bootstrap in this zip is larger than Lambda allows")
	}
	program, err := fs.ReadFile(archive, "bootstrap")
	if err != nil {
		return wrong("this zip is damaged: " + err.Error())
	}
	if executable, err := elf.NewFile(bytes.NewReader(program)); err != nil || executable.Machine != elf.EM_AARCH64 {
		return wrong("the bootstrap in this zip is not a program for Linux on arm64")
	}
	return Code{zip: content, key: fmt.Sprintf("datalookup/%x.zip", sha256.Sum256(content))}, nil
}
