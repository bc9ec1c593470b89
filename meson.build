project('ktape', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 1.0',
	default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wformat=2', '-Wno-unused-parameter',
	'-Wno-missing-field-initializers', '-Wno-format-nonliteral', language: 'c')
if get_option('b_sanitize') != 'none'
	# gcc takes UBSan's own checks for NULL as signs that a pointer may be NULL.
	add_project_arguments(cc.get_supported_arguments('-Wno-format-overflow', '-Wno-format-truncation'), language: 'c')
endif

libraries = [cc.find_library('m')]
foreach name : ['libbpf', 'libzstd', 'zlib', 'libisal', 'libelf', 'libdw', 'libtraceevent', 'sqlite3', 'liblzma', 'libmd', 'threads']
	libraries += dependency(name)
endforeach
# Only its header: the agent loads it when it starts.
libraries += dependency('libcurl').partial_dependency(compile_args: true, includes: true)
foreach name : ['ipt', 'iberty', 'Zydis', 'resolv']
	libraries += cc.find_library(name)
endforeach

# Files are found by their names, so that a source, a command or a format is added with one file.
# scripts/build looks again each time.
paths = run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT" && find src tests -name "*.c" | LC_ALL=C sort',
	check: true).stdout().split()
fs = import('fs')
headers = include_directories('src')

clang = find_program('clang')
bpftool = find_program('bpftool', dirs: ['/usr/sbin'])
multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: true).stdout().strip()
bpf_flags = ['-O2', '-g', '-target', 'bpf', '-mcpu=v3', '-D__TARGET_ARCH_x86', '-Wall',
	'-I' + meson.project_source_root() / 'src', '-idirafter', '/usr/include' / multiarch]
if get_option('werror')
	bpf_flags += '-Werror'
endif

core_files = []
cli_files = []
generated = []
registry = { 'SOURCE': '', 'COMMAND': '', 'EXPORTER': '' }
foreach path : paths
	name = fs.name(path).split('.')[0]
	if path.startswith('src/bpf/')
		object = custom_target(input: path, output: name + '.bpf.o', depfile: name + '.bpf.d',
			command: [clang, bpf_flags, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
		# Linking drops the DWARF, and keeps the BTF.
		linked = custom_target(input: object, output: name + '.linked.o',
			command: [bpftool, 'gen', 'object', '@OUTPUT@', '@INPUT@'])
		generated += custom_target(input: linked, output: name + '.skel.h', capture: true,
			command: [bpftool, 'gen', 'skeleton', '@INPUT@', 'name', name + '_bpf'])
	elif path.startswith('src/cli/')
		cli_files += path
	elif path.startswith('src/')
		core_files += path
	endif
	foreach kind, start : { 'SOURCE': 'src/capture/source_', 'COMMAND': 'src/cli/cmd_', 'EXPORTER': 'src/output/export_' }
		if path.startswith(start)
			registry += { kind: registry[kind] + ' X(' + path.substring(0, -2).replace(start, '') + ')' }
		endif
	endforeach
endforeach

definitions = configuration_data()
definitions.set_quoted('KTAPE_VERSION', meson.project_version())
foreach kind, list : registry
	definitions.set('FOR_EACH_' + kind + '(X)', list)
endforeach
configure_file(output: 'registry.h', configuration: definitions)

core = static_library('core', core_files, generated, include_directories: headers, dependencies: libraries)
core_dependency = declare_dependency(link_with: core, include_directories: headers, dependencies: libraries)
ktape = executable('ktape', cli_files, dependencies: core_dependency, install: true)
subdir('packaging')

# Programs that tests run. Each build of scripts/test has one of these options, and a user's has neither.
for_tests = get_option('tests') or get_option('werror')
# For Intel PT: the linker takes this model, and then needs no capture/pt/pmu.c.
executable('ktape-fake-pmu', 'tests/pt_oracle/fake_pmu.c', objects: ktape.extract_all_objects(recursive: false),
	dependencies: core_dependency, build_by_default: for_tests)
# Raw records are captured by the first, and replayed by the second. See tests/replay/dump.h.
foreach name, sources : { 'ktape-tap': ['tap.c'], 'ktape-replay': ['main.c', 'fake_kernel.c', 'idle_kernel.c'] }
	replay_files = []
	foreach source : sources
		replay_files += files('tests/replay' / source)
	endforeach
	commands = []
	foreach path : cli_files
		if path != 'src/cli/main.c' or 'main.c' not in sources
			commands += ktape.extract_objects(path)
		endif
	endforeach
	executable(name, replay_files, objects: commands, dependencies: core_dependency, build_by_default: for_tests,
		link_args: run_command('tests/replay/wraps', replay_files, check: true).stdout().split())
endforeach
executable('otlp_feed', 'tests/drivers/otlp_feed.c', dependencies: core_dependency, build_by_default: for_tests,
	objects: ktape.extract_objects('src/cli/agent.c', 'src/cli/command.c'))

if get_option('tests')
	cmocka = dependency('cmocka')
	foreach path : paths
		if path.startswith('tests/unit/test_')
			executable(fs.stem(path), path, dependencies: [core_dependency, cmocka])
		endif
	endforeach
endif
