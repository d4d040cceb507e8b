#compdef pipeopt
# Completion of pipeopt for zsh. Load it, after compinit, with: source <(pipeopt completion zsh)
_pipeopt() {
	local program=${${(Q)words[1]}/#\~\//$HOME/}
	local line="${(j: :)words[1,CURRENT-1]} $QIPREFIX$IPREFIX$PREFIX"
	local -a answer matches suffix
	answer=("${(@f)$("$program" __reply zsh "$line" 2>/dev/null)}")
	case $answer[1] in
	files)
		compset -P '-*='
		_files
		return
		;;
	part) suffix=(-S '') ;;
	esac
	matches=("${(@)answer[3,-1]}")
	(( $#matches )) || return 1
	# Set aside all but the name that is being typed.
	IPREFIX+=${PREFIX%"$answer[2]"}
	PREFIX=$answer[2]
	compset -S '[^-_.[:alnum:]]*'
	compstate[to_end]= # in the middle of a spec, the cursor stays after the name
	_describe pipeopt matches "${suffix[@]}"
}
if [[ $funcstack[1] == _pipeopt ]]; then
	_pipeopt "$@"
else
	compdef _pipeopt pipeopt
fi
