package fakeaws

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/datalookup/datalookup/tree"
)

// call is one request, in any of AWS's protocols.
type call struct {
	id string
	// depth is its place in the longest row of calls that leads to it.
	depth int
	// account is "" if the access key is not one of the fake's.
	account, region    string
	service, operation string
	// A JSON call has a body, and the others a form. A CBOR call counts as JSON in all but its bytes.
	json bool
	cbor bool
	body *tree.Node
	form url.Values
	api  service
	// header is sent with the answer.
	header http.Header
}

// readCall tells the service, region and account from the signature's scope. The signature is not checked.
func (s *Server) readCall(request *http.Request) (*call, error) {
	_, credential, _ := strings.Cut(request.Header.Get("Authorization"), "Credential=")
	scope := strings.Split(credential, "/")
	if len(scope) < 5 {
		return nil, errors.New("the request is not signed")
	}
	c := &call{region: scope[2], service: scope[3], api: s.directory.services[scope[3]], header: http.Header{}}
	if account, ok := strings.CutPrefix(scope[0], keyPrefix); ok {
		c.account = account
	}
	if request.Header.Get(protocolHeader) == cborProtocol {
		c.json, c.cbor, c.operation = true, true, path.Base(request.URL.Path)
		c.header.Set(protocolHeader, cborProtocol)
		c.header.Set("Content-Type", "application/cbor")
		var err error
		c.body, err = readCBOR(request.Body)
		return c, err
	}
	if _, c.operation, c.json = strings.Cut(request.Header.Get("X-Amz-Target"), "."); c.json {
		text, err := io.ReadAll(request.Body)
		if err == nil {
			c.body, err = tree.ParseJSON(text)
		}
		return c, err
	}
	if err := request.ParseForm(); err != nil {
		return nil, err
	}
	c.form, c.operation = request.Form, request.Form.Get("Action")
	if c.api.route != nil {
		c.api.route(c, request)
	}
	return c, nil
}

func (c *call) action() string {
	return cmp.Or(c.api.prefix, c.service) + ":" + c.operation
}

func (c *call) caller() string { return "arn:aws:iam::" + c.account + ":user/tester" }

func (c *call) sees(account, region string) bool {
	return account == c.account && (region == c.region || region == "*")
}

// arg returns a top-level scalar of the input.
func (c *call) arg(name string) string {
	if c.json {
		return c.body.Get(name).Scalar()
	}
	return c.form.Get(name)
}

// args returns a form's NAME.1, NAME.2 and so on.
func (c *call) args(name string) []string {
	var values []string
	for {
		key := name + "." + strconv.Itoa(len(values)+1)
		if !c.form.Has(key) {
			return values
		}
		values = append(values, c.form.Get(key))
	}
}

func (c *call) encode(answer object, failure *fault) (status int, body []byte) {
	if status = http.StatusOK; failure != nil {
		status = failure.status
	}
	switch {
	case c.api.encode != nil:
		return status, c.api.encode(c, answer, failure)
	case c.json && failure != nil:
		return status, c.marshal(object{"__type": str(failure.code), "Message": str(failure.message)})
	case c.json:
		return status, c.marshal(answer)
	case failure != nil:
		return status, dialect{}.document("ErrorResponse", failure.element())
	}
	return status, dialect{}.document(c.operation+"Response", object{c.operation + "Result": answer.node()})
}

func (c *call) marshal(body object) []byte {
	if c.cbor {
		return cbor.Encode(toCBOR(body.node()))
	}
	return body.node().JSON()
}

// element is a fault as the XML protocols write it.
func (f *fault) element() object {
	return object{"Error": object{"Code": str(f.code), "Message": str(f.message)}.node()}
}
