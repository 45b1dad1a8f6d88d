# Copy this to .github/workflows, and check.sh to ci, in the repository of your template.
# Set two variables there: DATALOOKUP_REPOSITORY, and PLAN_ROLE_ARN, a read-only role that trusts GitHub's OIDC provider.
name: Plan

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read
  id-token: write
  pull-requests: write

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.DATALOOKUP_REPOSITORY }}
          path: .datalookup
      - uses: actions/setup-go@v5
        with:
          go-version-file: .datalookup/go.mod
      - run: make -C .datalookup install
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }}
          aws-region: eu-west-1
      - name: Plan
        run: sh ci/check.sh template.yaml shop > comment.md
        env:
          ALLOW_REPLACEMENT: ${{ contains(github.event.pull_request.labels.*.name, 'allow-replacement') }}
      - name: Comment
        if: ${{ !cancelled() }}
        run: '[ ! -s comment.md ] || gh pr comment "$NUMBER" --body-file comment.md'
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
