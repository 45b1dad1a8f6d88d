// Command acceptance tries DataLookup in a real AWS account. Run it with make test-aws; docs/status.md describes it.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/test/acceptance/check"
)

const (
	accountVariable = "DATALOOKUP_TEST_ACCOUNT"
	runTimeout      = 75 * time.Minute
	removalTimeout  = 30 * time.Minute
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("acceptance takes the path of the function's zip. Run it with make test-aws.")
	}
	// Signals stay caught until the end, so that a second Ctrl-C cannot stop the removal. Nor can a closed pipe.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, zipPath string) error {
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	cfg, account, err := admit(ctx)
	if err != nil {
		return fmt.Errorf("refusing to start: %w", err)
	}
	file, err := os.Open(zipPath)
	if err != nil {
		return err
	}
	defer file.Close()
	code, err := install.ReadCode(zipPath, file)
	if err != nil {
		return err
	}
	s := newSuite(cfg, account)
	log.Printf("Testing in account %s, region %s. The name of each stack starts with %s.", account, cfg.Region, s.prefix)
	return check.Print(os.Stdout, s.run(ctx, code))
}

// admit makes no call but the one that tells the caller's account, and none at all if no account is named.
func admit(ctx context.Context) (cfg aws.Config, account string, err error) {
	allowed := os.Getenv(accountVariable)
	if allowed == "" {
		return cfg, "", errors.New("this creates stacks and IAM roles, so set " + accountVariable + " to the ID of the account to do that in")
	}
	if cfg, err = config.LoadDefaultConfig(ctx); err != nil {
		return cfg, "", err
	}
	if account, err = source.New(cfg, "").Account(ctx); err != nil {
		return cfg, "", err
	}
	if account != allowed {
		return cfg, "", fmt.Errorf("the credentials belong to account %s, but %s is %s", account, accountVariable, allowed)
	}
	return cfg, account, nil
}
