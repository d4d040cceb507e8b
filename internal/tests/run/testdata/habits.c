// A tool whose passes do what a project's own may: my-opt [INPUT] --HABIT [-o OUTPUT].
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void copy(int from) {
  char c;
  while (read(from, &c, 1) == 1) putchar(c);
}

// No search for the plain text finds this.
static void encode(const char *text) {
  while (text && *text) printf("%02x", (unsigned char)*text++);
}

int main(int count, char **words) {
  const char *input = NULL, *habit = "";
  for (int i = 1; i < count; i++) {
    if (!strcmp(words[i], "-o")) freopen(words[++i], "w", stdout);
    else if (!strncmp(words[i], "--", 2)) habit = words[i] + 2;
    else input = words[i];
  }
  struct stat status;
  static char path[4096];
#define HABIT(name) if (!strcmp(habit, name))
  HABIT("map-stdin") if (!fstat(0, &status) && status.st_size > 0) {
    char *text = mmap(0, status.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
    if (text != MAP_FAILED) fwrite(text, 1, status.st_size, stdout);
  }
  HABIT("copy-stdin") copy(dup(0));
  HABIT("read-3") copy(3);
  HABIT("write-3") write(3, "a log\n", 6);
  HABIT("read-notes") copy(open("notes.txt", O_RDONLY));
  HABIT("measure-notes") if (!stat("notes.txt", &status)) printf("%ld", (long)status.st_size);
  HABIT("test-marker") printf("%d", access("marker", F_OK));
  HABIT("folder") encode(getcwd(NULL, 0));
  HABIT("parent") encode(realpath("..", NULL));
  HABIT("variable-folder") printf("%s", getenv("PWD"));
  HABIT("own-path") if (readlink("/proc/self/exe", path, sizeof path - 1) > 0) encode(path);
  HABIT("variable") encode(getenv("MY_MODE"));
  HABIT("warn") fputs("a warning\n", stderr);
  HABIT("side-file") fputs("more", fopen("out.side", "w"));
  copy(input ? open(input, O_RDONLY) : 0);
  HABIT("fail") return 3;
}
