package props

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"strconv"
)

func cidrSubnet(_ *run, arguments []any) (any, error) {
	prefix, err := prefixOf(arguments[0])
	if err != nil {
		return nil, err
	}
	newBits, err := wholeNumber("newbits", arguments[1])
	if err != nil {
		return nil, err
	}
	n, err := wholeNumber("n", arguments[2])
	if err != nil {
		return nil, err
	}
	spare := prefix.Addr().BitLen() - prefix.Bits()
	if newBits < 0 || newBits > int64(spare) {
		return nil, fmt.Errorf("needs newbits from 0 to %d for a /%d", spare, prefix.Bits())
	}
	index := big.NewInt(n)
	if n < 0 || int64(index.BitLen()) > newBits {
		return nil, fmt.Errorf("needs n from 0 to %v for %d new bits", lastOf(int(newBits)), newBits)
	}
	start := addressAt(prefix, index.Lsh(index, uint(spare-int(newBits))))
	return netip.PrefixFrom(start, prefix.Bits()+int(newBits)).String(), nil
}

// cidrHost counts back from the end of the range if n is negative.
func cidrHost(_ *run, arguments []any) (any, error) {
	prefix, err := prefixOf(arguments[0])
	if err != nil {
		return nil, err
	}
	n, err := wholeNumber("n", arguments[1])
	if err != nil {
		return nil, err
	}
	spare, offset := prefix.Addr().BitLen()-prefix.Bits(), big.NewInt(n)
	if n < 0 {
		offset.Add(big.NewInt(n+1), lastOf(spare))
	}
	if offset.Sign() < 0 || offset.BitLen() > spare {
		return nil, fmt.Errorf("was given an n outside a /%d, whose addresses count from 0 to %v", prefix.Bits(), lastOf(spare))
	}
	return addressAt(prefix, offset).String(), nil
}

// cidrContains takes a range or an address. One of the other IP version is not contained.
func cidrContains(_ *run, arguments []any) (any, error) {
	prefix, err := prefixOf(arguments[0])
	if err != nil {
		return nil, err
	}
	text, _ := arguments[1].(string)
	if address, err := netip.ParseAddr(text); err == nil && address.Zone() == "" {
		return prefix.Contains(address), nil
	}
	other, err := prefixOf(arguments[1])
	if err != nil {
		return nil, err
	}
	return prefix.Contains(other.Addr()) && other.Bits() >= prefix.Bits(), nil
}

func prefixOf(argument any) (netip.Prefix, error) {
	text, ok := argument.(string)
	if !ok {
		return netip.Prefix{}, wrongArgument("a range such as 10.0.0.0/16", argument)
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return prefix, errors.New("was given text that is no range such as 10.0.0.0/16 or 2001:db8::/56")
	}
	return prefix.Masked(), nil
}

// wholeNumber also takes digits, since a parameter is text even if its type is Number.
func wholeNumber(name string, argument any) (int64, error) {
	if text, ok := argument.(string); ok {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n, nil
		}
	}
	if n, ok := argument.(float64); ok && n == math.Trunc(n) && math.Abs(n) < 1<<53 {
		return int64(n), nil
	}
	return 0, fmt.Errorf("needs a whole number for %s", name)
}

// lastOf returns the largest number of that many bits.
func lastOf(bits int) *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(bits)), one)
}

// addressAt returns the address at an offset that lies inside the range.
func addressAt(prefix netip.Prefix, offset *big.Int) netip.Addr {
	start := prefix.Addr().AsSlice()
	sum := new(big.Int).Add(new(big.Int).SetBytes(start), offset)
	address, _ := netip.AddrFromSlice(sum.FillBytes(start))
	return address
}
