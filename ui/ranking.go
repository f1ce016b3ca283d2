package ui

import (
	"maps"
	"slices"

	"sluice/ui/kit"
)

// ranking gathers offers, to give them back best first.
type ranking map[int][]kit.Offer

func (r ranking) add(relevance int, offer kit.Offer) {
	if relevance >= 0 {
		r[relevance] = append(r[relevance], offer)
	}
}

func (r ranking) offers() (offers []kit.Offer) {
	for _, relevance := range slices.Sorted(maps.Keys(r)) {
		offers = append(offers, r[relevance]...)
	}
	return offers
}
