# For Windows PowerShell 5.1 and PowerShell 7. A function in a program's place would lose `--`,
# split `a,b` and turn bytes into strings. So no function is defined: as PowerShell looks up a
# typed command, it is handed lean-ctx-alias instead, which is a program too.

function global:lean-ctx-off { $global:LeanCtx.Off = $true }
function global:lean-ctx-on { $global:LeanCtx.Off = $false }

# Whether the statement at `$Position` is this one command, with its output left to the host.
$global:LeanCtx.IsShown = {
    param($Position, $Name)
    $text = $Position.StartScriptPosition.GetFullScript()
    $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$null)
    $node = $tree.Find({
            $args[0] -is [Management.Automation.Language.PipelineAst] -and
            $args[0].Extent.StartOffset -eq $Position.StartOffset
        }, $false)
    if (-not $node -or $node.PipelineElements.Count -ne 1) { return $false }
    $call = $node.PipelineElements[0]
    if ($call -isnot [Management.Automation.Language.CommandAst]) { return $false }
    if ($call.GetCommandName() -ne $Name) { return $false }
    foreach ($redirection in $call.Redirections) {
        if ($redirection.Extent.Text -notmatch '^2>\s*(&1|\$null)$') { return $false }
    }
    for (; $node.Parent; $node = $node.Parent) {
        $kind = $node.GetType().Name
        $holder = '^(StatementBlock|NamedBlock|PipelineChain)Ast$'
        if ($kind -eq 'NamedBlockAst') { $holder = '^ScriptBlockAst$' }
        if ($kind -match '^(StatementBlock|CatchClause)Ast$') {
            $holder = '^((If|For|ForEach|While|DoWhile|Try)Statement|CatchClause)Ast$'
        }
        if ($node.Parent.GetType().Name -notmatch $holder) { return $false }
    }
    $true
}

$global:LeanCtx.Lookup = {
    param($Name, $Found)
    if ($global:LeanCtx.Off) { return }
    $command = $Found.Command
    if ($command.CommandType -eq 'Alias') { $command = $command.ResolvedCommand }
    if (-not $command -or $command.CommandType -notin 'Application', 'ExternalScript') { return }
    $program = $command.Name -replace '\.(exe|cmd|bat|ps1)$'
    if (-not $global:LeanCtx.Programs.Contains(" $program ".ToLower())) { return }
    if ($Name -match '[\\/]') { return }
    # These read the quotes in their command line themselves.
    if ($command.Name -match '^(cmd|[cw]script|find|sqlcmd)\.exe$') { return }
    if (-not $global:LeanCtx.Top) {
        $options = [Environment]::GetCommandLineArgs()
        $runsOneLine = ($options -match '^--?(c|e|ec|com.*|enc.*)$') -and -not ($options -match '^--?noe')
        if ($runsOneLine -or [Console]::IsOutputRedirected) { return }
    }
    $stack = @(Get-PSCallStack)
    if ($stack.Count -ne 3 -or $stack[2].ScriptName) { return }
    $position = $stack[2].Position
    $path = $command.Path
    if ($command.Name -match '\.(cmd|bat|ps1)$') {
        # Scripts have quoting rules of their own. npm and its like come as both .ps1 and .cmd.
        if ($position.Text -notmatch '^[\w ./\\:=+-]+( 2>&1)?$') { return }
        $path = $path -replace '\.ps1$', '.cmd'
    }
    foreach ($file in $global:LeanCtx.Needs + $path) {
        if (-not [IO.File]::Exists($file)) { return }
    }
    if (-not (& $global:LeanCtx.IsShown $position $Name)) { return }
    $call = "$($MyInvocation.HistoryId) $($position.StartOffset) $($position.Text)"
    if ($call -ne $global:LeanCtx.Call) { $global:LeanCtx.Call = $call; $global:LeanCtx.Repeats = 0 }
    if (++$global:LeanCtx.Repeats -gt 10) { return }
    $launcher = $ExecutionContext.InvokeCommand.GetCommand($global:LeanCtx.Launcher, 'Application')
    if (-not $launcher) { return }
    $env:LEAN_CTX_PROGRAM = if ($Name -eq $program) { [IO.Path]::GetFileName($path) } else { $path }
    $Found.Command = $launcher
}

if ($global:LeanCtx.Signs -or $env:LEAN_CTX_AGENT -in '1', 'true') {
    $global:LeanCtx.AgentsOnly = $false
    if (-not $env:LEAN_CTX_NESTED) {
        # A host sets its variable for its commands only: a parent that has it is one of them.
        $env:LEAN_CTX_NESTED = "pwsh $PID"
        if ($global:LeanCtx.Signs -and $env:OS -ne 'Windows_NT' -and (Test-Path /bin/ps) -and
            "$(/bin/ps eww -p (Get-Process -Id $PID).Parent.Id)".Contains($global:LeanCtx.Signs[0])) {
            $env:LEAN_CTX_NESTED = '1'
        }
    }
    $global:LeanCtx.Top = $env:LEAN_CTX_NESTED -eq "pwsh $PID"
}

if (-not $global:LeanCtx.AgentsOnly) {
    $global:LeanCtx.Others = $ExecutionContext.InvokeCommand.PostCommandLookupAction
    $ExecutionContext.InvokeCommand.PostCommandLookupAction = {
        # Every cmdlet is looked up too, and no fault here may stop a command.
        if ($args[1].CommandOrigin -eq 'Runspace' -and $args[1].Command.CommandType -ne 'Function') {
            try { $null = & $global:LeanCtx.Lookup $args[0] $args[1] } catch { $Error.RemoveAt(0) }
        }
    }
    if ($global:LeanCtx.Others) {
        $ExecutionContext.InvokeCommand.PostCommandLookupAction = [Delegate]::Combine(
            $global:LeanCtx.Others, $ExecutionContext.InvokeCommand.PostCommandLookupAction)
    }
}

Register-ArgumentCompleter -Native -CommandName lean-ctx -ScriptBlock {
    param($Word, $Call)
    $env:_LEAN_CTX_COMPLETE = 'complete_powershell'
    $env:_TYPER_COMPLETE_ARGS = "$Call"
    $env:_TYPER_COMPLETE_WORD_TO_COMPLETE = $Word
    try { lean-ctx | ForEach-Object { ($_ -split ':::')[0] } }
    finally { Remove-Item Env:_LEAN_CTX_COMPLETE, Env:_TYPER_COMPLETE_* }
}
