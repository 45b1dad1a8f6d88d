package intrinsics

import (
	"encoding/base64"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// sub leaves what it cannot finish as an Fn::Join, which is the same text with nothing more to parse.
func (e *evaluation) sub(c call) *Node {
	text, variables, ok := subArguments(c.written)
	// A lookup's inputs must show which names they read, so only CloudFormation may compute the text.
	if text = e.ifNeeded(text); text.Is(tree.Unknown) && e.in.Deployment != nil {
		return unknownBecause(c.node, "the text of an Fn::Sub is not known")
	}
	if !ok || !text.IsScalar() {
		return e.misused(c.node, c.advice)
	}
	values := make(map[string]*Node, len(variables.Entries()))
	for _, f := range variables.Entries() {
		values[f.Key] = e.value(f.Value)
	}
	var parts []*Node
	written, parsed := cutter{rest: text.Pieces()}, parseSub(text.Text, nil)
	pieces := make([]tree.Piece, 0, len(parsed))
	for _, part := range parsed {
		before := len(pieces)
		if pieces = written.appendTo(pieces, len(part.raw)); part.variable == "" {
			unescape(pieces[before:])
			continue
		}
		pieces = pieces[:before]
		value, ok := values[part.variable]
		if !ok {
			if value = e.resolve(parseReference(part.variable), c.node); value == nil {
				// CloudFormation writes nothing for ${AWS::NoValue}.
				continue
			}
		}
		if _, ok = e.scalar(c.node, value); ok {
			pieces = append(pieces, value.Pieces()...)
		} else {
			parts, pieces = append(parts, e.concatenate(c.node, pieces...), value), nil
		}
	}
	end := e.concatenate(c.node, pieces...)
	if parts == nil {
		return end
	}
	return unfinished(c.node, "Fn::Join", tree.NewString(""), tree.NewList(append(parts, end)...))
}

func (e *evaluation) join(c call) *Node {
	var pieces []tree.Piece
	separator := c.arguments[0].Pieces()
	for i, item := range c.arguments[1].Items {
		if i > 0 && e.in.grow(len(separator), c.node) {
			pieces = append(pieces, separator...)
		}
		pieces = append(pieces, item.Pieces()...)
	}
	return e.concatenate(c.node, pieces...)
}

func (e *evaluation) split(c call) *Node {
	separator, source := c.arguments[0].Text, c.arguments[1]
	if !e.in.grow(itemCost*strings.Count(source.Text, separator), c.node) {
		return unknown(c.node)
	}
	list := split(source, separator)
	if list.Data = source.Data; c.written.Items[0].Data {
		// A looked-up separator decides what each item is.
		list.Data = true
		return asData(list)
	}
	return list
}

func (e *evaluation) selectItem(c call) *Node {
	text, items := c.arguments[0].Text, c.arguments[1].Items
	index, err := strconv.Atoi(text)
	switch {
	case err != nil || index < 0 || index >= len(items):
		return e.fail(diag.InvalidFunction, c.node, "Indexes count from 0.", "Fn::Select asks for item %s of a list of %d", diag.Clip(text, 20), len(items))
	case c.written.Items[1].Is(tree.List):
		// In a list written in place, each item keeps its position whatever it comes to.
		return e.value(items[index])
	}
	return items[index]
}

func (e *evaluation) findInMap(c call) *Node {
	parts := c.written.Elements()
	if len(parts) != 3 && (len(parts) != 4 || parts[3].Get("DefaultValue") == nil) {
		return e.misused(c.node, c.advice)
	}
	keys, path := make([]*Node, 3), []string{}
	for i := range keys {
		keys[i] = e.value(parts[i])
		if text, known := e.scalar(c.node, keys[i]); known && len(path) == i {
			path = append(path, text)
		}
	}
	if len(path) < len(keys) && e.in.Deployment == nil {
		return unfinished(c.node, c.name, slices.Concat(keys, parts[3:])...)
	}
	value, found := e.mapped(path, c.node)
	switch {
	case value.Is(tree.Unknown):
		return value
	case len(path) < len(keys):
		if len(parts) == 4 {
			keys = append(keys, e.value(parts[3]))
		}
		// What is left of the mapping is an argument, so that an edit of it is noticed.
		return unfinished(c.node, c.name, value, tree.NewList(keys[len(path):]...))
	case value != nil:
		return value
	case len(parts) == 4 && found > 0:
		return e.value(parts[3].Get("DefaultValue"))
	}
	fix := "Add it, or give Fn::FindInMap a DefaultValue."
	if len(parts) == 4 {
		fix = "Add the mapping: a DefaultValue stands in only for its keys."
	}
	return e.fail(diag.UnknownName, c.node, fix, "Mappings has no %s", diag.Clip(strings.Join(path, "."), 200))
}

func (e *evaluation) base64(c call) *Node {
	value := c.arguments[0]
	// As a call, the text inside can be shown, and compared with one in which GetTemplate has put ?.
	// A condition needs the result, which is certain only if no character could have been masked.
	mayBeMasked := func(r rune) bool { return r == '?' || r > unicode.MaxASCII }
	if e.in.Deployment != nil && (e.basis == nil || strings.ContainsFunc(value.Text, mayBeMasked)) {
		return unfinished(c.node, c.name, value)
	}
	return e.concatenate(c.node, tree.Piece{Text: base64.StdEncoding.EncodeToString([]byte(value.Text)), Data: value.Data})
}

func (e *evaluation) length(c call) *Node { return tree.NewInt(len(c.arguments[0].Items)) }

func (e *evaluation) toJSON(c call) *Node {
	outer := e.keepEmpty
	e.keepEmpty = true
	value := e.value(c.written)
	e.keepEmpty = outer
	switch {
	case !value.Known():
		return unfinished(c.node, c.name, value)
	case !value.Is(tree.Map) && !value.Is(tree.List):
		return e.misused(c.node, c.advice)
	}
	return e.concatenate(c.node, tree.Piece{Text: string(value.JSON()), Data: holdsData(value)})
}

func (e *evaluation) cidr(c call) *Node {
	const mostBlocks = 256
	call, source := c.node, c.arguments[0]
	block, blockErr := netip.ParsePrefix(source.Text)
	count, countErr := strconv.Atoi(c.arguments[1].Text)
	hostBits, bitsErr := strconv.Atoi(c.arguments[2].Text)
	if blockErr != nil || countErr != nil || bitsErr != nil || count < 1 || count > mostBlocks || hostBits < 0 {
		return e.misused(call, c.advice)
	}
	width := block.Addr().BitLen()
	if spare := width - block.Bits() - hostBits; spare < 0 || spare < 8 && count > 1<<spare {
		return e.fail(diag.InvalidFunction, call, "Ask for fewer or smaller blocks.", "%s has no room for %d blocks of %d host bits", block, count, hostBits)
	}
	if !e.in.grow(count*4*itemCost, call) {
		return unknown(call)
	}
	next := new(big.Int).SetBytes(block.Masked().Addr().AsSlice())
	step := new(big.Int).Lsh(big.NewInt(1), uint(hostBits))
	blocks := make([]string, count)
	for i := range blocks {
		address, _ := netip.AddrFromSlice(next.FillBytes(make([]byte, width/8)))
		blocks[i] = netip.PrefixFrom(address, width-hostBits).String()
		next.Add(next, step)
	}
	if source.Data {
		return asData(tree.NewStrings(blocks))
	}
	return tree.NewStrings(blocks)
}
