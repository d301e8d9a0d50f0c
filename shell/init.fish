# fish can't run a function in the background, and holds back its output in a pipeline. So a
# program is wrapped only for the length of a command line that has neither.

function lean-ctx-off --description 'Stop compressing in this shell'
    set -g lean_ctx_off 1
end

function lean-ctx-on --description 'Compress again in this shell'
    set -e -g lean_ctx_off
    true
end

function lean_ctx_is_read
    if status is-interactive; and test -t 1
        not status stack-trace | string match -q -e 'command substitution'
    else
        # With no terminal to ask, only the line's own calls are known not to be redirected.
        set -q lean_ctx_top; and test (status stack-trace | string match -r '^\S' | count) -le 4
    end
end

function lean_ctx_run
    set -g lean_ctx_calls $lean_ctx_calls $argv[1]
    if set -q lean_ctx_off; or test (string match -- $argv[1] $lean_ctx_calls | count) -gt 10
        or string match -q -r '^(grep|rg) -q' -- "$argv[1..2]"
        or not command -q $argv[1]
        or not lean_ctx_is_read
        command $argv
        return
    end
    $lean_ctx_python -EP $lean_ctx_launcher - alias $argv
    set -l code $status
    # These are also what a Python that can't be loaded ends with.
    if contains $code 126 127 134; and not $lean_ctx_python -ISc '' 2>/dev/null
        lean-ctx-off
        command $argv
        return
    end
    return $code
end

function lean_ctx_wrap_line --argument-names line
    for file in $lean_ctx_needs
        test -e $file; or return 0
    end
    test -x $lean_ctx_python; or return 0
    set -l quoted '(?s)\\\\.|\'(\\\\.|[^\'\\\\])*+\'|"(\\\\.|[^"\\\\$]|\$(?!\())*+"'
    set -l plain (string replace -r -a "$quoted"'|&&|\|\||2>&1|2>/dev/null' ';' -- $line)
    string match -q -r '[|&>(]|(^|;)\s*((and|or|not|if|while)\s+)*(type|source|\.|eval|functions?|alias)(\s|$)' -- $plain
    and return 0
    set -l words (string match -r -a '[^\s;]+' -- $plain)
    for word in $words
        if functions -q -- $word
            set -l description (functions -Dv -- $word)[5]
            set -a words (string replace -r -f '^alias [^ =]+[ =](\S+).*' '$1' -- "$description")
        end
    end
    for name in $words
        if contains -- $name $lean_ctx_programs; and not functions -q -- $name
            function $name --inherit-variable name --description lean-ctx
                lean_ctx_run $name $argv
            end
            set -g -a lean_ctx_wrapped $name
        end
    end
end

set -l signs
for name in $lean_ctx_signs
    set -q $name; and test -n "$$name"; and set -a signs "$name=$$name"
end
set -l host_sign $signs[1]
contains -- "$LEAN_CTX_AGENT" 1 true; and set -a signs LEAN_CTX_AGENT

if set -q signs[1]; and not set -q LEAN_CTX_NESTED
    # A host sets its variable for its commands only: a parent that has it is one of them.
    set -l own (command -q ps; and command ps ww -o ppid=,args= -p $fish_pid)
    set -l parent (string match -r '\d+' -- "$own")
    if test -z "$host_sign"
        or begin
            set -q parent[1]; and not command ps eww -p $parent | string match -q -e -- " $host_sign"
        end
        set -g lean_ctx_top 1
        set -l line (string replace -r -f '^.*? (-[a-z]*c|--command)[ =]' '' -- "$own")
        and lean_ctx_wrap_line "$line"
    end
end
set -q signs[1]; and set -g -x LEAN_CTX_NESTED 1

if set -q signs[1]; or test -z "$lean_ctx_agents_only"
    function lean_ctx_before --on-event fish_preexec
        lean_ctx_wrap_line $argv
    end

    function lean_ctx_after --on-event fish_postexec
        for name in $lean_ctx_wrapped
            test (functions -Dv -- $name)[5] = lean-ctx; and functions -e -- $name
        end
        set -g lean_ctx_wrapped
        set -g lean_ctx_calls
    end
end

complete -c lean-ctx -e
complete -c lean-ctx -a '(_TYPER_COMPLETE_ARGS=(commandline -cp) _TYPER_COMPLETE_FISH_ACTION=get-args _LEAN_CTX_COMPLETE=complete_fish lean-ctx)'
