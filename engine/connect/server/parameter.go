package server

import (
	"slices"
	"strings"
)

// Parameter is one that a URL may hold. Any other is refused, since a misspelt
// one could leave a connection less safe than its author meant.
type Parameter struct {
	// Name is the driver's, and Also has other drivers' names for it.
	Name string
	Also []string
	Form Form
	// Choices lists the allowed values, each as "value|synonym|…". An empty value leaves the parameter out.
	Choices []string
	// Session is set if it changes who logs in, or how the session behaves.
	Session bool
}

// Form is what a parameter's value must look like.
type Form int

const (
	// Text is anything.
	Text Form = iota
	// Number is a whole number.
	Number
	// File is an absolute path.
	File
	// Fixed is dropped, because the engine depends on its own value.
	Fixed
)

// Switch is the Choices of a parameter that is on or off.
var Switch = []string{"true|yes|1|t", "false|no|0|f"}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// Fold removes the differences between drivers' spellings of one word.
func Fold(word string) string { return separators.Replace(strings.ToLower(word)) }

func among(word string, words ...string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return Fold(other) == Fold(word) })
}

func (p *Product) parameter(key string) (Parameter, bool) {
	for _, parameter := range p.Parameters {
		if among(key, parameter.Name) || among(key, parameter.Also...) {
			return parameter, true
		}
	}
	return Parameter{}, false
}

// spell returns a value as the driver wants it, or unchanged if it is none of the choices.
func (p Parameter) spell(value string) string {
	for _, choice := range p.Choices {
		if words := strings.Split(choice, "|"); among(value, words...) {
			return words[0]
		}
	}
	return value
}
