package llvm

import (
	"math/bits"
	"strconv"
	"strings"
)

// opt reads simplifycfg's bonus-inst-threshold into as many bits as its digits could
// fill, and takes the highest for the sign. So `8` means -8, `0o10` means 8, and no
// `-` is allowed. A field with the mark SignBit holds what the digits mean.

// readSignBit returns what the digits of a valid unsigned number mean to opt.
func readSignBit(digits string, face uint64) int32 {
	significant := strings.TrimLeft(digits, "0")
	bitsPerDigit := 4
	switch prefix := strings.ToLower(digits[:min(2, len(digits))]); {
	case prefix == "0x":
		significant = digits[2:]
	case prefix == "0b":
		significant = digits[2:]
		bitsPerDigit = 1
	case prefix == "0o":
		significant = digits[2:]
		bitsPerDigit = 3
	case digits[0] == '0':
		bitsPerDigit = 3
	}
	width := bitsPerDigit * len(strings.TrimLeft(significant, "0"))
	unused := 64 - min(width, 64)
	return int32(int64(face<<unused) >> unused)
}

// spellSignBit returns digits that mean a value, which is canonical text.
func spellSignBit(value string) string {
	n, _ := strconv.ParseInt(value, 10, 32)
	switch {
	case n == 8 || n == 9:
		return "0o" + strconv.FormatInt(n, 8)
	case n == -8 || n == -7:
		return strconv.FormatInt(n+16, 10)
	case n < 0:
		width := bits.Len64(uint64(^n)) + 1
		return "0b" + strconv.FormatInt(n+1<<width, 2)
	}
	return value
}
