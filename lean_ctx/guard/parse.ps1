# Reads a command line on stdin, runs none of it, and prints what PowerShell's parser finds.
using namespace System.Management.Automation.Language

$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
$line = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String([Console]::In.ReadToEnd()))
$errors = $null
$tree = [Parser]::ParseInput($line, [ref]$null, [ref]$errors)

function Get-Words($node) {
    if ($node -is [CommandParameterAst]) {
        if ($null -eq $node.Argument) { return @{ text = $node.Extent.Text -replace '^.', '-'; known = $true } }
        @{ text = "-$($node.ParameterName)"; known = $true }
        Get-Words $node.Argument
    } elseif ($node -is [ArrayLiteralAst]) {
        foreach ($item in $node.Elements) { Get-Words $item }
    } elseif ($node -is [ConstantExpressionAst]) {
        @{ text = [string]$node.Value; known = $true }
    } else {
        @{ text = $node.Extent.Text; known = $false }
    }
}

$steps = foreach ($node in $tree.FindAll({ $true }, $true)) {
    $step = @{ kind = $node.GetType().Name; text = $node.Extent.Text; words = @() }
    if ($node -is [CommandAst]) {
        $step.words = @(foreach ($element in $node.CommandElements) { Get-Words $element })
        $step.plain = $node.InvocationOperator -ne 'Dot'
        $step.piped = $node.Parent.PipelineElements[0] -ne $node
        $step.certain = $node.Parent.Parent.Parent -eq $tree
    } elseif ($node -is [FileRedirectionAst]) {
        $step.words = @(Get-Words $node.Location)
    } elseif ($node -is [InvokeMemberExpressionAst]) {
        $step.words = @(Get-Words $node.Member)
    } elseif ($node -is [AssignmentStatementAst]) {
        $step.text = $node.Left.Extent.Text
        $step.words = @(Get-Words $(if ($node.Right.Expression) { $node.Right.Expression } else { $node.Right }))
    }
    $step
}
$json = ConvertTo-Json -Compress -Depth 5 @{ failed = [bool]$errors -or [bool]$tree.ScriptRequirements; steps = @($steps) }
[Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($json))
