# Completion of pipeopt for fish. Load it with: pipeopt completion fish | source
function __pipeopt_complete
    set -l program (string replace -r '^~/' "$HOME/" -- (commandline -opc)[1])
    set -l line (commandline -cp | string collect)
    set -l answer ($program __reply fish "$line" 2>/dev/null)
    if test "$answer[1]" = files
        complete -C "__pipeopt_no_such_command $(commandline -ct)"
    else if set -q answer[2]
        printf '%s\n' $answer[2..]
    end
end
complete -c pipeopt -e
complete -c pipeopt -f -a '(__pipeopt_complete)'
