# Completion of pipeopt for bash. Load it with: eval "$(pipeopt completion bash)"
_pipeopt() {
	local mode match program=${1/#\~\//$HOME/}
	COMPREPLY=()
	{
		read -r mode
		while IFS= read -r match; do COMPREPLY+=("$match"); done
	} < <("$program" __reply bash "${COMP_LINE:0:COMP_POINT}" "$2" "${COMP_TYPE-}" 2>/dev/null)
	case $mode in
	files) compopt -o default 2>/dev/null ;;
	part) compopt -o nospace 2>/dev/null ;;
	esac
	return 0
}
complete -F _pipeopt pipeopt
