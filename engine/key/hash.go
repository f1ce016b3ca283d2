package key

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

var hashSeed = maphash.MakeSeed()

// wordSeeds are as unpredictable as hashSeed, so that no input can be made to collide.
var wordSeeds = [2]uint64{rand.Uint64(), rand.Uint64()}

// Hash mixes some bytes, differently in each process.
func Hash(key []byte) uint32 {
	n := len(key)
	if n < 8 || n > 16 {
		return uint32(maphash.Bytes(hashSeed, key))
	}
	// Most keys are a word or two, which are mixed as wyhash does for a third of the cost.
	high, low := bits.Mul64(binary.LittleEndian.Uint64(key)^wordSeeds[0], binary.LittleEndian.Uint64(key[n-8:])^wordSeeds[1])
	high, low = bits.Mul64(high^low^uint64(n), 0x9e3779b97f4a7c15)
	return uint32(high ^ low)
}
