# shellcheck shell=bash disable=SC2154 # the lines above the template set its settings
# For bash (3.2 and later) and zsh. Every child of a shell with BASH_ENV set reads this again.

lean_ctx_line=${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}
lean_ctx_terminal=
case $- in *i*) lean_ctx_terminal=1 ;; esac

# A shell that only takes or restores a snapshot for its host must leave no trace in it.
case ${AI_AGENT-}:$lean_ctx_line in
*_harness:* | *__codex_snapshot_* | *__CODEX_SNAPSHOT_*) lean_ctx_terminal='' lean_ctx_top='' ;;
*)
    lean_ctx_word=$lean_ctx_signs
    case ${LEAN_CTX_AGENT-} in 1 | true) lean_ctx_word=1 ;; esac
    if [[ $lean_ctx_via == hook ]]; then
        lean_ctx_top=1
    elif [[ ${lean_ctx_pid-} != "$$" ]]; then
        lean_ctx_top=
        if [[ $lean_ctx_word && -z ${LEAN_CTX_NESTED-} && $lean_ctx_terminal$lean_ctx_line ]]; then
            lean_ctx_top=1
            [[ -z $lean_ctx_signs ]] || lean_ctx_top=maybe
        fi
    fi
    if [[ $lean_ctx_word$lean_ctx_top ]]; then
        export LEAN_CTX_NESTED=1
    elif [[ $lean_ctx_agents_only ]]; then
        lean_ctx_terminal=
    fi
    ;;
esac

# A host sets its variable for its commands only, so a parent that has it is one of those commands.
if [[ $lean_ctx_top == maybe ]]; then
    lean_ctx_top=1
    if [[ -r /proc/$PPID/environ ]]; then
        while IFS= read -r -d '' lean_ctx_word; do
            case $lean_ctx_signs in *" $lean_ctx_word "*) lean_ctx_top= ;; esac
        done 2>/dev/null <"/proc/$PPID/environ" || :
        read -r lean_ctx_word 2>/dev/null <"/proc/$PPID/comm" || :
        case $lean_ctx_word in bwrap | codex* | timeout) lean_ctx_top=1 ;; esac
    elif [[ ! -d /proc/$$ ]]; then
        lean_ctx_word=${lean_ctx_signs# }
        case $(command ps eww -p "$PPID" 2>/dev/null) in
        *" ${lean_ctx_word%% *}"*) lean_ctx_top= ;;
        esac
    fi
fi

# POSIX mode allows no dash in a function's name.
if [[ $lean_ctx_terminal$lean_ctx_top && :${SHELLOPTS-}: != *:posix:* ]]; then
    function lean-ctx-off { lean_ctx_off=1; }
    function lean-ctx-on { lean_ctx_off=; }

    # Inodes tell the agent's streams from others. A spare descriptor would keep its pipe open.
    function lean_ctx_streams {
        local IFS=$' \t\n'
        # shellcheck disable=SC2046
        { set -- $(command -p ls -idL /dev/fd/3 /dev/fd/4 2>/dev/null); } 3>&1 4>&2
        lean_ctx_out=${1-0} lean_ctx_err=${3-0}
    }

    # Whether both streams go to the one who typed.
    function lean_ctx_is_read {
        # The end of a pipeline shows what its author has already shaped.
        [[ $lean_ctx_fed || ! -p /dev/fd/0 ]] || return
        if [[ $lean_ctx_terminal && -t 1 ]]; then
            [[ -t 2 || /dev/fd/2 -ef /dev/null ]]
            return
        fi
        [[ $lean_ctx_top && ($lean_ctx_agent_tty || ! -c /dev/fd/1) ]] || return
        # Where there is a /proc, pipes and $(...) are told without starting anything.
        [[ ! -e /proc/$$/fd/1 || /dev/fd/1 -ef /proc/$$/fd/1 ]] || return
        lean_ctx_streams
        [[ $lean_ctx_out != 0 && $lean_ctx_out == "$lean_ctx_agent_out" ]] || return
        case $lean_ctx_err in "$lean_ctx_agent_err" | "$lean_ctx_out") return 0 ;; esac
        [[ /dev/fd/2 -ef /dev/null ]]
    }

    # Whether the call was typed: not made by a function or a sourced file, nor over and over.
    function lean_ctx_is_typed {
        local call=$1
        if [[ ${ZSH_VERSION-} ]]; then
            case $ZSH_EVAL_CONTEXT in *file* | *shfunc*shfunc*shfunc*shfunc*) return 1 ;; esac
        else
            [[ ${#FUNCNAME[@]} == 3 ]] || return
            call+=" ${BASH_LINENO[2]}"
        fi
        [[ $call == "${lean_ctx_call-}" ]] || lean_ctx_call=$call lean_ctx_repeats=0
        ((++lean_ctx_repeats <= 10))
    }

    function lean_ctx_exists {
        if [[ ${ZSH_VERSION-} ]]; then builtin whence -p -- "$1"; else builtin type -P -- "$1"; fi
    }

    # Git Bash rewrites an argument such as /api for our Python, as for any Windows program.
    # Its own programs and scripts would have got it as typed.
    function lean_ctx_can_start {
        if [[ $lean_ctx_claim != - ]]; then
            lean_ctx_exists "$1" >/dev/null
        else
            set -- "$(lean_ctx_exists "$1")"
            [[ $1 != /bin/* && $1 != /usr/bin/* && $1 -ef ${1%.exe}.exe ]]
        fi
    }

    function lean_ctx_run {
        local code=0 missed=
        case "$1 ${2-}" in 'grep -q'* | 'rg -q'*) missed=1 ;; esac
        if [[ -z $missed${lean_ctx_off-} && $lean_ctx_pid == "$$" && ! -e /dev/fd/8 ]] &&
            [[ -x $lean_ctx_python && -r $lean_ctx_launcher ]] &&
            lean_ctx_is_typed "$1" && lean_ctx_is_read && lean_ctx_can_start "$1"; then
            # Before it runs anything, lean-ctx moves descriptor 8 to the end of its file.
            # shellcheck disable=SC2094
            {
                # `&& :` keeps `set -e` away, and unlike `||` leaves zsh its 130 after Ctrl-C.
                "$lean_ctx_python" -EP "$lean_ctx_launcher" "$lean_ctx_claim" "$lean_ctx_via" "$@" && :
                code=$?
                [[ $lean_ctx_claim == - ]] || ! read -r missed <&8 || missed=1
            } 8<"$lean_ctx_launcher"
            # A signal that came first, such as Ctrl-C, was meant for the command. 134 is a crash.
            if [[ -z $missed ]] || ((code > 128 && code != 134)); then return "$code"; fi
            lean_ctx_off=1
        fi
        command "$@"
    }

    # A function of the user's is left as it is. Ours works alone, should a snapshot copy it.
    function lean_ctx_wrap {
        typeset -f -- "$1" >/dev/null 2>&1 && return
        [[ -z ${ZSH_VERSION-} || -z ${builtins[$1]-} ]] || return 0
        eval "function $1 {
            if typeset -f lean_ctx_run >/dev/null 2>&1
            then lean_ctx_run $1 \"\$@\"; else command $1 \"\$@\"; fi
        }"
        lean_ctx_wrapped+=" $1 "
    }

    function lean_ctx_unwrap {
        [[ $lean_ctx_wrapped == *" $1 "* ]] || return 0
        lean_ctx_wrapped=${lean_ctx_wrapped/ $1 /}
        if [[ ${ZSH_VERSION-} ]]; then
            [[ ${functions[$1]-} == *lean_ctx_run* ]] || return 0
        else
            [[ $(typeset -f -- "$1") == *lean_ctx_run* ]] || return 0
        fi
        unset -f -- "$1"
    }

    # Wraps the programs that one command line names.
    function lean_ctx_wrap_line {
        local name line=" $1 " LC_ALL=C # bytes match ten times as fast
        ((${#line} < 20000)) || return 0
        # A function would change what these see: the program's path, and its process id.
        for name in 'command -v' 'command -V' type whence where which kill; do
            [[ $line != *[$' \t\n;&|(\'"`']"$name "* ]] || return 0
        done
        [[ $line != *'$!'* && $line != *'$\!'* ]] || return 0
        for name in ${lean_ctx_programs[@]+"${lean_ctx_programs[@]}"}; do
            [[ $line == *"${name#/}"* ]] || continue
            [[ $line != *[$' \t\n;&|(\'"']"${name#/}"[$' \t\n;&|)\'"']* ]] || lean_ctx_wrap "${name#/}"
        done
    }

    if [[ ${lean_ctx_pid-} != "$$" ]]; then
        lean_ctx_pid=$$ lean_ctx_wrapped='' lean_ctx_agent_out='' lean_ctx_agent_tty='' lean_ctx_fed=''
        [[ ! -p /dev/fd/0 ]] || lean_ctx_fed=1
    fi
    if [[ $lean_ctx_top && -z $lean_ctx_agent_out ]]; then
        lean_ctx_streams
        lean_ctx_agent_out=$lean_ctx_out lean_ctx_agent_err=$lean_ctx_err
        [[ ! -t 1 ]] || lean_ctx_agent_tty=1
    fi

    if [[ $lean_ctx_line ]]; then
        lean_ctx_wrap_line "$lean_ctx_line" 2>/dev/null
    elif [[ ${ZSH_VERSION-} ]]; then
        # Between command lines nothing is wrapped, so prompts and completion see plain programs.
        function lean_ctx_before { lean_ctx_call= && lean_ctx_wrap_line "$3"; }
        function lean_ctx_after {
            local name
            while [[ $lean_ctx_wrapped ]]; do
                name=${lean_ctx_wrapped# }
                lean_ctx_unwrap "${name%% *}"
            done
        }
        [[ " ${preexec_functions[*]-} " == *" lean_ctx_before "* ]] ||
            preexec_functions+=(lean_ctx_before) precmd_functions+=(lean_ctx_after)

        function lean_ctx_complete {
            eval "$(_TYPER_COMPLETE_ARGS=$LBUFFER _LEAN_CTX_COMPLETE=complete_zsh lean-ctx)"
        }
        if typeset -f compdef >/dev/null; then compdef lean_ctx_complete lean-ctx; fi
    else
        # bash does not show a line before it runs it, so all that is installed is wrapped.
        function lean_ctx_scan {
            local code=$? name
            [[ $PATH != "$lean_ctx_path" ]] || return "$code"
            lean_ctx_path=$PATH
            local PATH=${PATH%%:/mnt/[a-z]/*} # WSL's Windows folders are slow to search
            local IFS=' '
            for name in $lean_ctx_wrapped; do
                builtin type -P -- "$name" || lean_ctx_unwrap "$name"
            done >/dev/null
            IFS=$'\n'
            # shellcheck disable=SC2046
            set -- $(builtin type -P -- ${lean_ctx_programs[@]+"${lean_ctx_programs[@]#/}"} || :)
            for name; do lean_ctx_wrap "${name##*/}"; done
            return "$code"
        }
        lean_ctx_path=
        lean_ctx_scan
        # The word expands to nothing in a child shell, which has no such function.
        # shellcheck disable=SC2016
        [[ ${PROMPT_COMMAND-} == *lean_ctx_scan* ]] ||
            PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}'${lean_ctx_path+lean_ctx_scan}'

        function lean_ctx_complete {
            local line=${COMP_WORDS[*]} IFS=$'\n'
            # shellcheck disable=SC2207
            COMPREPLY=($(env COMP_WORDS="$line" COMP_CWORD="$COMP_CWORD" \
                _LEAN_CTX_COMPLETE=complete_bash "$1"))
        }
        complete -o default -F lean_ctx_complete lean-ctx
    fi
fi
unset lean_ctx_line lean_ctx_word lean_ctx_signs lean_ctx_agents_only
