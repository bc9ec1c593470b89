project('ktape', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 1.0',
	default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
arch = { 'x86_64': 'x86', 'aarch64': 'arm64' }[host_machine.cpu_family()]
add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wformat=2', '-Wno-unused-parameter',
	'-Wno-missing-field-initializers', '-Wno-format-nonliteral', language: 'c')
# Events and values are small and are read as soon as they are written. gcc would clear them with a string
# instruction, which is slow to start, and copy them in vectors, which cannot be forwarded from narrower stores.
add_project_arguments(cc.get_supported_arguments('-mmemset-strategy=unrolled_loop:256:noalign,libcall:-1:noalign',
	'-fno-tree-slp-vectorize'), language: 'c')
# A fused product and sum has another last digit, and a recording must read the same on every processor.
add_project_arguments('-ffp-contract=off', language: 'c')
if get_option('b_sanitize') != 'none'
	# gcc takes UBSan's own checks for NULL as signs that a pointer may be NULL.
	add_project_arguments(cc.get_supported_arguments('-Wno-format-overflow', '-Wno-format-truncation'), language: 'c')
endif

libraries = [cc.find_library('m')]
foreach name : ['libbpf', 'libzstd', 'zlib', 'libisal', 'libelf', 'libdw', 'sqlite3', 'liblzma', 'libmd', 'ncursesw', 'threads']
	libraries += dependency(name)
endforeach
# Only their headers: each is loaded when it is first needed.
foreach name : ['libcurl', 'libdebuginfod']
	libraries += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach
foreach name : ['iberty', 'resolv'] + (arch == 'x86' ? ['ipt', 'Zydis'] : [])
	libraries += cc.find_library(name)
endforeach

# Files are found by their names, so that a source, a command or a format is added with one file.
# scripts/build looks again each time. Sources of one stage start in the order of their files' names.
by_name = 'find src tests -name "*.c" -printf "%f %p\\n" | LC_ALL=C sort | cut -d" " -f2'
paths = run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT" && ' + by_name, check: true).stdout().split()
# Intel PT is decoded by libipt, which Debian has only for x86.
left_out = {
	'x86': ['src/arch/arm64/', 'src/import/no_pt', 'src/sources/no_pt/'],
	'arm64': ['src/arch/x86/', 'src/pt/', 'src/import/pt_', 'src/sources/pt/'],
}[arch]
fs = import('fs')
headers = include_directories('src')

clang = find_program('clang')
bpftool = find_program('bpftool', dirs: ['/usr/sbin'])
multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: true).stdout().strip()
sysroot = meson.get_external_property('sys_root', '/')
bpf_flags = ['-O2', '-g', '-target', 'bpf', '-mcpu=v3', '-D__TARGET_ARCH_' + arch, '-Wall', '--sysroot=' + sysroot,
	'-I' + meson.project_source_root() / 'src', '-idirafter', sysroot / 'usr/include' / multiarch]
if get_option('werror')
	bpf_flags += '-Werror'
endif

core_files = []
generated = []
registry = { 'SOURCE': '', 'COMMAND': '', 'EXPORTER': '' }
foreach path : paths
	name = fs.name(path).split('.')[0]
	is_built = path.startswith('src/')
	foreach start : left_out
		is_built = is_built and not path.startswith(start)
	endforeach
	if not is_built
		continue
	elif path.endswith('.bpf.c')
		object = custom_target(input: path, output: name + '.bpf.o', depfile: name + '.bpf.d',
			command: [clang, bpf_flags, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
		# Linking drops the DWARF, and keeps the BTF.
		linked = custom_target(input: object, output: name + '.linked.o',
			command: [bpftool, 'gen', 'object', '@OUTPUT@', '@INPUT@'])
		generated += custom_target(input: linked, output: name + '.skel.h', capture: true,
			command: [bpftool, 'gen', 'skeleton', '@INPUT@', 'name', name + '_bpf'])
	elif path != 'src/cli/main.c'
		core_files += path
	endif
	foreach kind, start : { 'SOURCE': 'source_', 'COMMAND': 'cmd_', 'EXPORTER': 'export_' }
		if name.startswith(start) and path.split('/')[1] in ['sources', 'cli', 'output']
			registry += { kind: registry[kind] + ' X(' + name.replace(start, '') + ')' }
		endif
	endforeach
endforeach

# Each page becomes a header, with its style sheets and scripts inside it.
web_files = run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT" && ls src/output/page/web/*', check: true).stdout().split()
foreach path : web_files
	if path.endswith('.html') or path.endswith('.svg')
		generated += custom_target(input: path, output: fs.name(path) + '.h', depend_files: web_files, capture: true,
			command: [find_program('scripts/embed'), '@INPUT@'])
	endif
endforeach

definitions = configuration_data()
definitions.set_quoted('KTAPE_VERSION', meson.project_version())
foreach kind, list : registry
	definitions.set('FOR_EACH_' + kind + '(X)', list)
endforeach
configure_file(output: 'registry.h', configuration: definitions)

# The static executable takes the same objects, and other libraries.
library_headers = []
foreach library : libraries
	library_headers += library.partial_dependency(compile_args: true, includes: true)
endforeach
core = static_library('core', core_files, generated, include_directories: headers, dependencies: library_headers)
core_dependency = declare_dependency(link_with: core, include_directories: headers, dependencies: libraries)
ktape = executable('ktape', 'src/cli/main.c', dependencies: core_dependency, install: true)
subdir('packaging')

# Programs that tests run. Each build of scripts/test has one of these options, and a user's has neither.
for_tests = get_option('tests') or get_option('werror')
# For Intel PT: the linker takes this model, and then needs no sources/pt/pmu.c.
if arch == 'x86'
	executable('ktape-fake-pmu', 'tests/pt_oracle/fake_pmu.c', objects: ktape.extract_all_objects(recursive: false),
		dependencies: core_dependency, build_by_default: for_tests)
endif
# Raw records are captured by the first, and replayed by the second. See tests/replay/dump.h.
replay_programs = {
	'ktape-tap': files('src/cli/main.c', 'tests/replay/tap.c'),
	'ktape-replay': files('tests/replay/main.c', 'tests/replay/fake_kernel.c', 'tests/replay/idle_kernel.c'),
}
foreach name, sources : replay_programs
	executable(name, sources, dependencies: core_dependency, build_by_default: for_tests,
		link_args: run_command('tests/replay/wraps', sources, check: true).stdout().split())
endforeach
executable('otlp_feed', 'tests/drivers/otlp_feed.c', dependencies: core_dependency, build_by_default: for_tests)

if get_option('tests')
	cmocka = dependency('cmocka')
	foreach path : paths
		if path.startswith('tests/unit/test_')
			executable(fs.stem(path), path, dependencies: [core_dependency, cmocka])
		endif
	endforeach
endif
