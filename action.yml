name: cu-tools
description: Shows where a Solana program's compute units go, and fails the job when they grow.
branding: {icon: activity, color: purple}

inputs:
  logs:
    description: >-
      The captures to read: files, folders or globs. Quote a name that has a space.
      By default, those that the config names.
    default: ""
  baseline:
    description: The committed baseline. The step fails if that file is missing.
    default: ""
  comment:
    description: >-
      `true` keeps the report as one comment on the pull request,
      which needs `pull-requests: write`.
    default: "false"
  token:
    description: The token that posts the comment.
    default: ${{ github.token }}
  command:
    description: The command of cu-ci to run. Only `ci` writes the job summary and the outputs.
    default: ci
  args:
    description: More arguments for cu-ci. Quotes group words; nothing is expanded.
    default: ""
  version:
    description: >-
      A cu-ci on PATH is used unless this names another version.
      Otherwise the action builds the version that `uses:` points to.
    default: ""
  working-directory:
    description: Where cu-ci runs.
    default: .

outputs:
  status:
    description: pass, warn, unknown or fail.
    value: ${{ steps.gate.outputs.status }}
  exit-code:
    description: The exit code of cu-ci.
    value: ${{ steps.gate.outputs.exit-code }}
  scenarios:
    description: How many scenarios there were.
    value: ${{ steps.gate.outputs.scenarios }}
  failed:
    description: How many of them failed or were not measured.
    value: ${{ steps.gate.outputs.failed }}
  warned:
    description: How many of them warned.
    value: ${{ steps.gate.outputs.warned }}
  total-cu:
    description: The sum of their compute units; empty when none was measured.
    value: ${{ steps.gate.outputs.total-cu }}
  report:
    description: The path of the Markdown report.
    value: ${{ steps.gate.outputs.report }}

# Inputs reach the shell as variables, never as its text.
runs:
  using: composite
  steps:
    - name: Look for cu-tools
      id: locate
      shell: bash
      env:
        INPUT_VERSION: ${{ inputs.version }}
      run: bash "$GITHUB_ACTION_PATH/tools/release/action.sh" locate

    - name: Restore an earlier build
      id: cache
      if: steps.locate.outputs.folder != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}

    - name: Build cu-tools
      if: steps.locate.outputs.folder != ''
      shell: bash
      env:
        FOLDER: ${{ steps.locate.outputs.folder }}
      run: bash "$GITHUB_ACTION_PATH/tools/release/action.sh" build

    # Before the gate, since a job that fails would otherwise save nothing.
    - name: Save the build
      if: steps.locate.outputs.folder != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}

    - name: Run the gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_LOGS: ${{ inputs.logs }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
      run: bash "$GITHUB_ACTION_PATH/tools/release/action.sh" gate

    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.gate.outputs.report != '' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        REPORT: ${{ steps.gate.outputs.report }}
      run: cu-comment --input "$REPORT"
