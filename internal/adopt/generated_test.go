package adopt

import "testing"

func TestGeneratedNamesAreToldFromChosenOnes(t *testing.T) {
	for name, want := range map[string]bool{
		"production-ECSTaskExecutionRole-9Z8Y7X": true, "shop-Role-ABCDEFGHIJKLM": true, "Secret-aB3dEfGhIjKl": true,
		"shop-Queue-1a2B3c4D5e6F.fifo": true, "shop-repository-k3j2h4g5f6d7": true,
		"deploy": false, "app-20270101": false, "private-b": false, "shop-ApplicationRole": false, "shop-notifications": false,
		"Managed-CachingOptimized": false, "shop-PUBLIC": false, "al2023-ami-2023.1-x86_64": false,
	} {
		if isGenerated(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
