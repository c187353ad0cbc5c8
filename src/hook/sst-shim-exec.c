/* Follows the program into the programs that it starts. All of this may run after vfork, so it uses only the
 * stack. libc's own calls among these functions do not come by us, hence one for each. */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "frame/sst-hook-protocol.h"
#include "hook/sst-shim-private.h"

#define PRELOAD "LD_PRELOAD="
#define CHANNEL SST_CHANNEL_VARIABLE "="

typedef enum
{
  EXECVE,
  EXECVPE,
  FEXECVE,
  POSIX_SPAWN,
  POSIX_SPAWNP,
  N_WAYS,
} Way;

typedef struct
{
  Way way;
  const char *path;
  char *const *argv;
  char *const *environment;
  int fd;
  pid_t *pid;
  const posix_spawn_file_actions_t *actions;
  const posix_spawnattr_t *attributes;
} Start;

static void *reals[N_WAYS];
static const char *shim_path;

/* A forked child of a threaded program cannot safely enter the loader. */
__attribute__ ((constructor)) static void
find_reals (void)
{
  static const char *const names[] = { "execve", "execvpe", "fexecve", "posix_spawn", "posix_spawnp" };
  Dl_info self;

  shim_path = dladdr (reals, &self) ? self.dli_fname : "";
  for (Way way = 0; way < N_WAYS; way++)
    reals[way] = sst_shim_dlsym (RTLD_NEXT, names[way]);
}

void
sst_shim_leave_note (char kind, const char *program)
{
  const char *channel = sst_shim_get_channel ();
  char path[PATH_MAX] = "", folder[PATH_MAX] = "";
  int saved_errno = errno, fd = -1;

  if (channel != NULL && strlen (channel) + sizeof SST_NOTES_SUFFIX <= sizeof path)
    {
      memcpy (stpcpy (path, channel), SST_NOTES_SUFFIX, sizeof SST_NOTES_SUFFIX);
      fd = open (path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    }

  if (fd >= 0)
    {
      gboolean is_relative = program != NULL && program[0] != '/' && strchr (program, '/') != NULL &&
                             getcwd (folder, sizeof folder) != NULL;
      const char *name = program ?: program_invocation_name;
      struct iovec parts[] = {
        { &kind, 1 },
        { folder, strlen (folder) },
        { (char *) "/", is_relative },
        { (char *) name, strlen (name) + 1 },
      };

      G_GNUC_UNUSED gssize written = writev (fd, parts, G_N_ELEMENTS (parts));
      close (fd);
    }
  errno = saved_errno;
}

static int
call_real (const Start *start, char *const *environment)
{
  void *real = reals[start->way];

  if (start->way >= POSIX_SPAWN)
    return ((__typeof__ (posix_spawn) *) real) (start->pid, start->path, start->actions, start->attributes,
                                                start->argv, environment);
  if (start->way == FEXECVE)
    return ((__typeof__ (fexecve) *) real) (start->fd, start->argv, environment);
  return ((__typeof__ (execve) *) real) (start->path, start->argv, environment);
}

/* The place of a variable, or else the number of them. */
static gsize
find_variable (char *const *environment, const char *prefix)
{
  gsize i = 0;

  while (environment[i] != NULL && (prefix == NULL || strncmp (environment[i], prefix, strlen (prefix)) != 0))
    i++;
  return i;
}

/* A launcher may give its child a fresh environment, or its own LD_PRELOAD. One that names another channel is
 * a debugger itself. */
static int
call_with_our_variables (const Start *start, const char *channel)
{
  char *const *given = start->environment ?: (char *const[]){ NULL };
  gsize count = find_variable (given, NULL), preload_at = find_variable (given, PRELOAD);
  const char *others = given[preload_at] != NULL ? given[preload_at] + strlen (PRELOAD) : "";
  const char *given_channel = given[find_variable (given, CHANNEL)];
  char preload[sizeof PRELOAD + strlen (shim_path) + 1 + strlen (others)];
  char channel_entry[sizeof CHANNEL + strlen (channel)];
  char *environment[count + 3];

  stpcpy (stpcpy (channel_entry, CHANNEL), channel);
  stpcpy (stpcpy (stpcpy (stpcpy (preload, PRELOAD), shim_path), *others != '\0' ? ":" : ""), others);
  if (given_channel != NULL && strcmp (given_channel, channel_entry) != 0)
    return call_real (start, given);

  memcpy (environment, given, count * sizeof *given);
  if (strstr (others, shim_path) == NULL)
    environment[given[preload_at] != NULL ? preload_at : count++] = preload;
  if (given_channel == NULL)
    environment[count++] = channel_entry;
  environment[count] = NULL;
  return call_real (start, environment);
}

static int
run (const Start *start)
{
  const char *channel = sst_shim_get_channel ();

  /* Another library's constructor may come before ours. */
  if (reals[start->way] == NULL)
    find_reals ();
  if (channel == NULL || access (channel, F_OK) != 0)
    return call_real (start, start->environment);

  if (start->way < POSIX_SPAWN)
    sst_shim_end_last_frame ();
  if (start->path != NULL)
    sst_shim_leave_note (SST_NOTE_PROGRAM, start->path);
  return call_with_our_variables (start, channel);
}

static int
run_list (Way way, const char *path, const char *first, va_list rest, gboolean has_environment)
{
  gsize count = 0;
  va_list copy;

  va_copy (copy, rest);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it does not follow va_copy of a parameter. */
  for (const char *argument = first; argument != NULL; argument = va_arg (copy, const char *))
    count++;
  va_end (copy);

  char *argv[count + 1];

  argv[0] = (char *) first;
  for (gsize i = 1; i <= count; i++)
    argv[i] = va_arg (rest, char *);
  return run (&(Start){ way, path, argv, has_environment ? va_arg (rest, char *const *) : environ });
}

#define DEFINE_LIST(name, way, has_environment)                                                              \
  SST_SHIM_EXPORT int name (const char *path, const char *arg, ...)                                          \
  {                                                                                                          \
    va_list rest;                                                                                            \
    int result;                                                                                              \
                                                                                                             \
    va_start (rest, arg);                                                                                    \
    result = run_list (way, path, arg, rest, has_environment);                                               \
    va_end (rest);                                                                                           \
    return result;                                                                                           \
  }

#define DEFINE_SPAWN(name, way)                                                                              \
  SST_SHIM_EXPORT int name (pid_t *pid, const char *path, const posix_spawn_file_actions_t *file_actions,    \
                            const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])          \
  {                                                                                                          \
    return run (&(Start){ way, path, argv, envp, -1, pid, file_actions, attrp });                            \
  }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc says `path` or `file`. */
DEFINE_LIST (execl, EXECVE, FALSE)
DEFINE_LIST (execle, EXECVE, TRUE)
DEFINE_LIST (execlp, EXECVPE, FALSE)
DEFINE_SPAWN (posix_spawn, POSIX_SPAWN)
DEFINE_SPAWN (posix_spawnp, POSIX_SPAWNP)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

SST_SHIM_EXPORT int
execve (const char *path, char *const argv[], char *const envp[])
{
  return run (&(Start){ EXECVE, path, argv, envp });
}

SST_SHIM_EXPORT int
execv (const char *path, char *const argv[])
{
  return run (&(Start){ EXECVE, path, argv, environ });
}

SST_SHIM_EXPORT int
execvpe (const char *file, char *const argv[], char *const envp[])
{
  return run (&(Start){ EXECVPE, file, argv, envp });
}

SST_SHIM_EXPORT int
execvp (const char *file, char *const argv[])
{
  return run (&(Start){ EXECVPE, file, argv, environ });
}

SST_SHIM_EXPORT int
fexecve (int fd, char *const argv[], char *const envp[])
{
  return run (&(Start){ FEXECVE, NULL, argv, envp, fd });
}
