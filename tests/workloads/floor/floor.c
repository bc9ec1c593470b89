/* floor OBJECT COMMAND...: runs the command while the object's programs are attached. */
#include <bpf/libbpf.h>
#include <err.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct bpf_object *object = argc > 2 ? bpf_object__open(argv[1]) : NULL;
	struct bpf_program *program;
	int status;

	if (!object || bpf_object__load(object))
		errx(1, "cannot load the programs");
	bpf_object__for_each_program(program, object) if (!bpf_program__attach(program))
		err(1, "cannot attach a program");
	if (!fork())
		_exit(execv(argv[2], argv + 2));
	return wait(&status) < 0 || status;
}
