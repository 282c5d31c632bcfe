name: agentcard
description: Lint A2A Agent Cards, and find the changes that break their callers.
branding: {icon: check-square, color: blue}

inputs:
  paths:
    description: The cards, or the directories that hold them, one a line.
    default: .
  fail-on:
    description: The least severity of a finding that fails the step (error, warning, info or never).
    default: error
  base:
    description: A branch, tag or commit to compare with. Without one, a pull request or a merge queue is compared with its base, and other events are only linted.
    default: ""
  diff-fail-on:
    description: The least level of a change that fails the step (breaking, warning, info or never).
    default: breaking
  upload-sarif:
    description: Whether to send the findings to code scanning, which needs the permission to write security-events.
    default: "false"
  binary:
    description: The path of an agentcard that is installed already. Without one, the action sets up Go and builds its own version.
    default: ""

outputs:
  sarif-file:
    description: The path of the findings, as SARIF.
    value: ${{ steps.lint.outputs.sarif-file }}
  diff-file:
    description: The path of the changes, as Markdown. It is empty if nothing was compared.
    value: ${{ steps.diff.outputs.diff-file }}

# Inputs reach the shell only through env, so that their text is never run.
runs:
  using: composite
  steps:
    - if: inputs.binary == ''
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: install
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"

    - id: lint
      shell: bash
      env:
        AGENTCARD: ${{ steps.install.outputs.binary }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/lint.sh"

    - if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.lint.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        category: agentcard

    - id: diff
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        AGENTCARD: ${{ steps.install.outputs.binary }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.diff-fail-on }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/diff.sh"
