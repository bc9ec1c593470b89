# shellcheck shell=bash
# Commands, options and events come from ktape itself, so this file need not change with them.
_ktape() {
	local line=${COMP_LINE:0:COMP_POINT} words word
	word=${line##*[ ,!]}
	line=${line% *}
	if ((COMP_CWORD == 1)); then
		words=$("$1" --help | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p')
	elif [[ ${line##* } == -e || ${line##* } == --event ]]; then
		words=$("$1" list 2>/dev/null | sed -n 's/^\([a-z_]*\):\([^(]*\)(.*/\1 \1:\2/p' | sed 's/syscall:\(.*\)/& \1/')
	elif [[ $word == -* ]]; then
		words=$("$1" "${COMP_WORDS[1]}" --help | grep -oE -- '^ +(-., )?--[a-z-]+' | tr -d ,)
	else
		return
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
	# The shell replaces only what follows the last colon, and keeps no earlier item of a list.
	if [[ $word == *:* ]]; then
		COMPREPLY=("${COMPREPLY[@]#"${word%:*}":}")
	else
		COMPREPLY=("${COMPREPLY[@]/#/${2%"$word"}}")
	fi
}
complete -o default -F _ktape ktape
