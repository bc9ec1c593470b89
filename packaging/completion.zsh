#compdef ktape
# Commands, options and events come from ktape itself, so this file need not change with them.

local -a choices
if ((CURRENT == 2)); then
	choices=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]*\)  *\([A-Z].*\)/\1:\2/p')"})
	_describe command choices
elif [[ $words[CURRENT-1] == (-e|--event) ]]; then
	choices=(${${(f)"$($words[1] list 2>/dev/null)"}%%\(*})
	compset -P '*[,!]'
	compadd -- ${(u)choices%%:*} ${(u)choices} ${(u)${(M)choices:#syscall:*}#syscall:}
elif [[ $PREFIX == -* ]]; then
	choices=(${(f)"$($words[1] $words[2] --help | sed -nE 's/^ +(-., )?(--[a-z-]+)( [^a-z ][^ ]*)? +/\2:/p')"})
	_describe option choices
else
	_alternative 'files:file:_files' 'commands:command:_command_names -e'
fi
