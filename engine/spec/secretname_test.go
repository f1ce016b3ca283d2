package spec_test

import (
	"testing"

	"sluice/engine/spec"
)

func TestNamesOfSecrets(t *testing.T) {
	for name, secret := range map[string]bool{
		"DbPassword": true, "passwd": true, "PWD": true, "sas_token": true, "API-Key": true, "private key": true, "Credentials": true,
		"CustomerKey": false, "passes": false, "ship_to_kenya": false,
	} {
		if spec.NamesSecret(name) != secret {
			t.Errorf("%s: want %t", name, secret)
		}
	}
}
