package engine_test

import (
	"testing"

	"sluice/engine/enginetest"
)

func TestCases(t *testing.T) { enginetest.RunCases(t, "testdata/*/*.txt") }
