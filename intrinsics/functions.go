package intrinsics

import (
	"encoding/base64"
	"math/big"
	"net/netip"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

func (e *evaluation) sub(call, argument *Node) *Node {
	text, variables, ok := subArguments(argument)
	if !ok || !text.IsScalar() {
		return e.misused(call, "!Sub text, or !Sub [text, {Name: value}]")
	}
	values := make(map[string]*Node, len(variables.Entries()))
	for _, f := range variables.Entries() {
		values[f.Key] = e.value(f.Value)
	}
	var pieces []tree.Piece
	known, written := true, cutter{rest: text.Pieces()}
	for _, part := range parseSub(text.Text, nil) {
		if raw := written.take(len(part.raw)); part.variable == "" {
			pieces = append(pieces, unescaped(raw)...)
			continue
		}
		value, ok := values[part.variable]
		if !ok {
			if value = e.resolve(parseReference(part.variable), call); value == nil {
				// CloudFormation writes nothing for ${AWS::NoValue}.
				continue
			}
		}
		_, ok = e.scalar(call, value)
		pieces, known = append(pieces, value.Pieces()...), known && ok
	}
	if !known {
		return unknown(call)
	}
	return e.concatenate(call, pieces...)
}

func (e *evaluation) join(call, argument *Node) *Node {
	if len(argument.Elements()) != 2 {
		return e.misused(call, "!Join [delimiter, list]")
	}
	separator := e.value(argument.Items[0])
	_, known := e.scalar(call, separator)
	list, ok := e.items(call, argument.Items[1])
	known = known && ok
	var pieces []tree.Piece
	for i, item := range list.Elements() {
		if i > 0 && e.in.grow(len(separator.Pieces()), call) {
			pieces = append(pieces, separator.Pieces()...)
		}
		_, ok := e.scalar(call, item)
		pieces, known = append(pieces, item.Pieces()...), known && ok
	}
	if !known {
		return unknown(call)
	}
	return e.concatenate(call, pieces...)
}

func (e *evaluation) split(call, argument *Node) *Node {
	if len(argument.Elements()) != 2 {
		return e.misused(call, "!Split [delimiter, text]")
	}
	separator, separatorKnown := e.text(call, argument.Items[0])
	source := e.value(argument.Items[1])
	text, known := e.scalar(call, source)
	if separatorKnown && separator == "" {
		return e.misused(call, "!Split [delimiter, text], with a delimiter that is not empty")
	}
	if !known || !separatorKnown || !e.in.grow(itemCost*strings.Count(text, separator), call) {
		return unknown(call)
	}
	list := split(source, separator)
	if list.Data = source.Data; argument.Items[0].Data {
		// A looked-up separator decides what each item is.
		list.Data = true
		return asData(list)
	}
	return list
}

func (e *evaluation) selectItem(call, argument *Node) *Node {
	if len(argument.Elements()) != 2 {
		return e.misused(call, "!Select [index, list]")
	}
	text, known := e.text(call, argument.Items[0])
	// In a list written in place, each item keeps its position whatever it comes to.
	list, inPlace := argument.Items[1], argument.Items[1].Is(tree.List)
	if !inPlace {
		var ok bool
		e.selected.note(argument)
		list, ok = e.items(call, list)
		known = known && ok && list.Known()
	}
	if !known {
		return unknown(call)
	}
	index, err := strconv.Atoi(text)
	if err != nil || index < 0 || index >= len(list.Items) {
		return e.fail(diag.InvalidFunction, call, "Indexes count from 0.", "Fn::Select asks for item %s of a list of %d", diag.Clip(text, 20), len(list.Items))
	}
	if inPlace {
		return e.value(list.Items[index])
	}
	return list.Items[index]
}

func (e *evaluation) findInMap(call, argument *Node) *Node {
	parts := argument.Elements()
	if len(parts) != 3 && (len(parts) != 4 || parts[3].Get("DefaultValue") == nil) {
		return e.misused(call, "!FindInMap [map, key, key], with {DefaultValue: value} as an optional fourth")
	}
	keys, known := make([]string, 3), true
	for i := range keys {
		var ok bool
		keys[i], ok = e.text(call, parts[i])
		known = known && ok
	}
	if !known {
		return unknown(call)
	}
	value, found := e.mapped(keys, call)
	if value != nil {
		return value
	}
	if len(parts) == 4 && found > 0 {
		return e.value(parts[3].Get("DefaultValue"))
	}
	fix := "Add it, or give Fn::FindInMap a DefaultValue."
	if len(parts) == 4 {
		fix = "Add the mapping: a DefaultValue stands in only for its keys."
	}
	return e.fail(diag.UnknownName, call, fix, "Mappings has no %s", diag.Clip(strings.Join(keys, "."), 200))
}

func (e *evaluation) base64(call, argument *Node) *Node {
	value := e.value(argument)
	text, known := e.scalar(call, value)
	if !known {
		return unknown(call)
	}
	return e.concatenate(call, tree.Piece{Text: base64.StdEncoding.EncodeToString([]byte(text)), Data: value.Data})
}

func (e *evaluation) length(call, argument *Node) *Node {
	list, known := e.items(call, argument)
	if !known || !list.Known() {
		return unknown(call)
	}
	return tree.NewInt(len(list.Items))
}

func (e *evaluation) toJSON(call, argument *Node) *Node {
	outer := e.keepEmpty
	e.keepEmpty = true
	value := e.value(argument)
	e.keepEmpty = outer
	switch {
	case !value.Known():
		return unknown(call)
	case !value.Is(tree.Map) && !value.Is(tree.List):
		return e.misused(call, "Fn::ToJsonString with an object or a list")
	}
	return e.concatenate(call, tree.Piece{Text: string(value.JSON()), Data: holdsData(value)})
}

func (e *evaluation) cidr(call, argument *Node) *Node {
	const form, mostBlocks = "!Cidr [block, count from 1 to 256, host bits]", 256
	if len(argument.Elements()) != 3 {
		return e.misused(call, form)
	}
	source := e.value(argument.Items[0])
	blockText, blockKnown := e.scalar(call, source)
	countText, countKnown := e.text(call, argument.Items[1])
	bitsText, bitsKnown := e.text(call, argument.Items[2])
	if !blockKnown || !countKnown || !bitsKnown {
		return unknown(call)
	}
	block, blockErr := netip.ParsePrefix(blockText)
	count, countErr := strconv.Atoi(countText)
	hostBits, bitsErr := strconv.Atoi(bitsText)
	if blockErr != nil || countErr != nil || bitsErr != nil || count < 1 || count > mostBlocks || hostBits < 0 {
		return e.misused(call, form)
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
