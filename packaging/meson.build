emulator = meson.is_cross_build() ? [find_program('exe_wrapper')] : []
meson.add_install_script('write-manual', get_option('mandir') / 'man1', emulator, ktape.full_path())
install_data('completion.bash', rename: 'ktape', install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('completion.zsh', rename: '_ktape', install_dir: get_option('datadir') / 'zsh/vendor-completions')
install_data('ktape-agent.service', install_dir: 'lib/systemd/system')
install_data('../README.md', install_dir: get_option('datadir') / 'doc/ktape')
install_data('../LICENSE', rename: 'copyright', install_dir: get_option('datadir') / 'doc/ktape')
install_subdir('../docs', install_dir: get_option('datadir') / 'doc/ktape')

# For `scripts/package --static`, which first builds the archives that Debian lacks. The linker takes these sources
# before libcore.a, and then needs neither base/linkage.c nor what calls libipt.
terminals = custom_target(output: 'terminals.c', command: find_program('write-terminals'), capture: true)
static_sources = ['static.c', terminals, '../src/import/no_pt.c', '../src/sources/no_pt/source_pt.c']
static_flags = ['-static-pie', '-s', '-Wl,--gc-sections,-z,now,-z,pack-relative-relocs,-Map=packaging/ktape-static.map', '-Lpackaging/archives',
	'-Wl,--wrap=dlopen,--wrap=__libc_dlopen_mode,--wrap=newterm']
foreach name : ['bpf', 'dw', 'elf', 'sqlite3', 'zstd', 'z', 'isal', 'lzma', 'md', 'ncursesw', 'tinfo', 'iberty',
	'resolv', 'm'] + (arch == 'x86' ? ['Zydis'] : [])
	static_flags += '-l' + name
endforeach
executable('ktape-static', static_sources, objects: ktape.extract_all_objects(recursive: false), link_with: core,
	include_directories: headers, dependencies: library_headers, link_args: static_flags, build_by_default: false)
