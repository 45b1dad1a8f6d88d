package fakeaws

import (
	"fmt"
	"io"
	"strconv"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/datalookup/datalookup/tree"
)

// A request in Smithy's RPC v2 protocol has this header and value, and so must its answer.
const (
	protocolHeader = "Smithy-Protocol"
	cborProtocol   = "rpc-v2-cbor"
)

// readCBOR returns a body as the tree that the same input in JSON would give.
func readCBOR(body io.Reader) (*tree.Node, error) {
	encoded, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	value, err := cbor.Decode(encoded)
	if err != nil {
		return nil, err
	}
	return fromCBOR(value)
}

func fromCBOR(value cbor.Value) (_ *tree.Node, err error) {
	switch value := value.(type) {
	case cbor.String:
		return str(string(value)), nil
	case cbor.Uint:
		return &tree.Node{Kind: tree.Number, Text: strconv.FormatUint(uint64(value), 10)}, nil
	case cbor.Bool:
		return &tree.Node{Kind: tree.Bool, Text: strconv.FormatBool(bool(value))}, nil
	case cbor.List:
		items := make([]*tree.Node, len(value))
		for i, item := range value {
			if items[i], err = fromCBOR(item); err != nil {
				return nil, err
			}
		}
		return tree.NewList(items...), nil
	case cbor.Map:
		fields := object{}
		for key, field := range value {
			if fields[key], err = fromCBOR(field); err != nil {
				return nil, err
			}
		}
		return fields.node(), nil
	}
	return nil, fmt.Errorf("the fake does not read CBOR's %T", value)
}

// toCBOR writes every scalar as text, since the answers of the services that speak CBOR have no other here.
func toCBOR(n *tree.Node) cbor.Value {
	switch {
	case n.Is(tree.List):
		list := cbor.List{}
		for _, item := range n.Items {
			list = append(list, toCBOR(item))
		}
		return list
	case n.Is(tree.Map):
		fields := cbor.Map{}
		for _, f := range n.Fields {
			fields[f.Key] = toCBOR(f.Value)
		}
		return fields
	}
	return cbor.String(n.Scalar())
}
