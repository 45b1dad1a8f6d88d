package view

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
)

// Check is the result of check.
type Check struct {
	Findings []finding

	version             string
	templates, warnings int
}

// NewCheck takes the command's version, which SARIF gives.
func NewCheck(tops []*project.Stack, findings diag.List, version string) Check {
	names := map[string]bool{}
	for _, top := range tops {
		for _, s := range top.Followed() {
			names[s.Name] = true
		}
	}
	return Check{newFindings(findings), version, len(names), len(foldOmissions(findings))}
}

// text is for a check without errors.
func (c Check) text(t *table) {
	t.verbatim(fmt.Sprintf("Checked %s: no errors, %s.\n", diag.Count(c.templates, "template"), diag.Count(c.warnings, "warning")))
}

// These types are as much of SARIF 2.1.0 as check writes.
type (
	sarifLog struct {
		Version string     `json:"version"`
		Schema  string     `json:"$schema"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID diag.Code `json:"id"`
	}
	sarifResult struct {
		RuleID    diag.Code `json:"ruleId"`
		RuleIndex int       `json:"ruleIndex"`
		Level     string    `json:"level"`
		Message   struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations []sarifLocation `json:"locations,omitzero"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

func (c Check) sarif() sarifLog {
	var run sarifRun
	driver := sarifDriver{Name: "datalookup", Version: c.version}
	for _, d := range c.Findings {
		rule := sarifRule{cmp.Or(d.Code, diag.Internal)}
		if !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		result := sarifResult{RuleID: rule.ID, RuleIndex: slices.Index(driver.Rules, rule), Level: d.Severity}
		// In SARIF a single brace starts a placeholder.
		result.Message.Text = strings.NewReplacer("{", "{{", "}", "}}").Replace(d.source.Message())
		if d.File != "" {
			var location sarifLocation
			location.Physical.Artifact.URI, location.Physical.Region.StartLine = fileURI(d.File), d.Line
			result.Locations = []sarifLocation{location}
		}
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = driver
	return sarifLog{"2.1.0", "https://json.schemastore.org/sarif-2.1.0.json", []sarifRun{run}}
}

// fileURI is relative for a file beneath the current folder, which is how code scanning finds it in a repository.
func fileURI(path string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
