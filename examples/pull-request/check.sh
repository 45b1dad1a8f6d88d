#!/bin/sh
# Writes a comment for a pull request, and fails if deploying could replace or delete a resource.
#
#   check.sh TEMPLATE STACK [FLAG...] > comment.md
#
# A reviewer who accepts the replacement sets ALLOW_REPLACEMENT=true. Even then, losing data fails.
set -eu

template=$1
stack=$2
shift 2

fail_on=replace
if [ "${ALLOW_REPLACEMENT:-}" = true ]; then
  fail_on=data-loss
fi

exec datalookup plan "$template" --stack "$stack" --format markdown --fail-on "$fail_on" "$@"
