name: cu-tools
description: Shows where a Solana program's compute units go, and fails the job when they grow.
branding: {icon: activity, color: purple}

inputs:
  test:
    description: >-
      The project's test command, such as `npm test`, which `cu-ci test` records and gates.
      Quotes group words; nothing is expanded.
    default: ""
  logs:
    description: >-
      In place of `test`, the logs to read: files, folders or globs. Quote a name that has a space.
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
    description: >-
      The command of cu-ci to run, when `test` is not given.
      Only `ci` and `test` write the job summary, the reports and the outputs.
    default: ci
  args:
    description: More arguments for cu-ci. Quotes group words; nothing is expanded.
    default: ""
  artifact:
    description: >-
      The name under which the HTML and JSON reports are uploaded; empty uploads nothing.
      Give each job its own, which also keeps their histories and comments apart.
    default: cu-tools-report
  history:
    description: >-
      `true` keeps the figures of the default branch's runs in the Actions cache,
      and charts them in the HTML report.
    default: "false"
  version:
    description: >-
      The cu-ci in the project's node_modules, or else one on PATH, is used unless
      this names another version.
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
  reports:
    description: The folder that holds report.html and report.json.
    value: ${{ steps.gate.outputs.reports }}

# Inputs reach the shell as variables, never as its text.
runs:
  using: composite
  steps:
    - name: Look for cu-tools
      id: locate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_VERSION: ${{ inputs.version }}
      run: bash "$GITHUB_ACTION_PATH/tools/release/action.sh" locate

    - name: Restore an earlier build
      id: cache
      if: steps.locate.outputs.folder != ''
      uses: actions/cache/restore@v5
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
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}

    - name: Restore the history
      if: inputs.history == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/cu-tools-history.jsonl
        key: cu-tools-history/${{ inputs.artifact }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: cu-tools-history/${{ inputs.artifact }}/

    - name: Run the gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_TEST: ${{ inputs.test }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_LOGS: ${{ inputs.logs }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/tools/release/action.sh" gate

    - name: Save the history
      if: ${{ !cancelled() && steps.gate.outputs.keep-history == 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/cu-tools-history.jsonl
        key: cu-tools-history/${{ inputs.artifact }}/${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the reports
      if: ${{ !cancelled() && inputs.artifact != '' && steps.gate.outputs.reports != '' }}
      continue-on-error: true # a full quota is no reason to fail a gate
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.gate.outputs.reports }}
        overwrite: true

    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.gate.outputs.report != '' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        REPORT: ${{ steps.gate.outputs.report }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
      run: bash "$GITHUB_ACTION_PATH/tools/release/action.sh" comment
